#include "plan/step_description.hpp"

#include <algorithm>
#include <map>
#include <ranges>

#include "capture/frames.hpp"
#include "plan/call_paths.hpp"
#include "schedule/list_schedule.hpp"

namespace tailwave {
namespace {

/// What an operation in a graph takes beyond its record.
constexpr Ns node_gap_ns = 700;

SourceLines loop_lines(const Capture& capture) {
  std::vector<CallPath> paths = call_paths(capture);
  std::erase_if(paths, [](const CallPath& path) { return path.empty(); });
  SourceLines loop;
  // Inward for as long as the step stays in one line, and no further than the user's own files.
  for (std::size_t depth = 0; !paths.empty() && loop.first == loop.last; ++depth) {
    const auto in_same_call = [&](const CallPath& path) {
      return depth < path.size() && path[depth].invocation == paths[0][depth].invocation;
    };
    if (!std::ranges::all_of(paths, in_same_call) ||
        (depth > 0 && source_line({*paths[0][depth].frame}).empty())) {
      break;
    }
    const auto [first, last] =
        std::ranges::minmax(paths | std::views::transform([&](const CallPath& path) {
                              return path[depth].frame->line;
                            }));
    loop = {paths[0][depth].frame->file, paths[0][depth].frame->function, first, last};
  }
  return loop;
}

}  // namespace

StepWork step_work(const Capture& capture, const Survey& survey, const DependenceGraph& graph) {
  StepWork work{&capture, work_nodes(survey), {}, precedence_of(survey, graph)};
  for (const int operation : work.operations) {
    work.ns.push_back(capture.operations[operation].gpu_ns + node_gap_ns);
  }
  return work;
}

StepPlan describe_step(const StepWork& work) {
  return {.loop = loop_lines(*work.capture),
          .framework = framework_of(*work.capture),
          .work_ns = std::ranges::fold_left(work.ns, Ns{0}, std::plus()),
          .critical_path_ns = critical_path_ns(work.precedence, work.ns)};
}

std::vector<PlannedOperation> planned_operations(const StepWork& work, const Timetable& timetable) {
  const std::vector<CallPath> paths = call_paths(*work.capture);
  const std::vector<PlacedStep>& steps = timetable.steps();
  std::vector<PlannedOperation> planned;
  std::map<int, int> tails;
  std::map<int, int> before_wait;
  for (const PlacedStep& step : steps) {
    if (!planned.empty() && step.segment != steps[planned.size() - 1].segment) {
      before_wait = std::exchange(tails, {});
    }
    const int operation = work.operations[step.step];
    PlannedOperation each{step.step + 1, work.capture->operations[operation].name, step.stream};
    for (const int position : step.waits_for) {
      each.waits_for.push_back(steps[position].step + 1);
    }
    // The host's wait comes between the last of each stream before it and the first after it.
    for (const auto [stream, number] : before_wait) {
      if (!tails.contains(step.stream) && stream != step.stream) {
        each.waits_for.push_back(number);
      }
    }
    tails[step.stream] = each.number;
    std::ranges::sort(each.waits_for);
    if (const CallPath& path = paths[operation]; !path.empty()) {
      each.file = path.back().frame->file;
      each.line = path.back().frame->line;
    }
    planned.push_back(std::move(each));
  }
  return planned;
}

RenamingGoal goal_of(const StepWork& work, const Timetable& timetable) {
  std::vector<int> position(work.capture->operations.size());
  for (const auto [index, step] : std::views::enumerate(timetable.steps())) {
    position[work.operations[step.step]] = static_cast<int>(index);
  }
  return {[position, &timetable](int earlier, int later) {
    return earlier != later && !timetable.precedes(position[earlier], position[later]);
  }};
}

}  // namespace tailwave
