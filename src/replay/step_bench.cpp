#include "replay/step_bench.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "base/statistics.hpp"
#include "plan/step_description.hpp"
#include "runner/sampler.hpp"
#include "runner/trial.hpp"

namespace tailwave {
namespace {

constexpr std::size_t glanced_runs = 5;
constexpr Sampling of_a_speedup{.precision = 0.005, .max_seconds = 0.04};

CapturedWorkload::Options with(CapturedWorkload::Options options,
                               std::optional<Timetable> timetable, Placement& placement) {
  options.timetable = std::move(timetable);
  options.placement = &placement;
  return options;
}

}  // namespace

struct StepBench::Contestant {
  Contestant(StepBench& bench, std::optional<Timetable> timetable, Placement& placement,
             Launch launch)
      : workload(bench.stage_->capture, *bench.hotspot_,
                 with(bench.options_, std::move(timetable), placement)),
        trial(*bench.gpu_, workload, bench.experiment_, {.launch = launch}) {
    if (launch == Launch::graph) {
      trial.build_graph();
    }
    workload.spoil(nullptr);
    trial.warm_up();
  }

  Ns time() {
    trial.prepare();
    return trial.time(1).value();
  }

  CapturedWorkload workload;
  Trial trial;
};

StepBench::StepBench(GpuResources& gpu, Stage& stage, CheckedHotspot& hotspot,
                     CapturedWorkload::Options options, const Plan& plan)
    : gpu_(&gpu),
      stage_(&stage),
      hotspot_(&hotspot),
      options_(std::move(options)),
      work_(step_work(stage.capture, hotspot.survey, hotspot.graph)) {
  experiment_ = {.plan = plan, .task_ns = {std::ranges::fold_left(work_.ns, Ns{0}, std::plus())}};
}

StepWork StepBench::unrenamed_work() const {
  return step_work(stage_->capture, hotspot_->survey,
                   rename_for(hotspot_->survey, hotspot_->graph, {}, {.most_bytes = 0}));
}

StepBench::Fitted StepBench::fit(const Timetable& timetable) {
  const Address all_bytes = hotspot_->graph.renaming.fresh_bytes;
  RenamingGoal goal = goal_of(work_, timetable);
  goal.most_bytes = all_bytes;
  const DependenceGraph graph =
      rename_for(hotspot_->survey, hotspot_->graph, hotspot_->pinned, goal);
  // The bound on memory can leave a buffer in place that the hotspot's renaming has moved.
  if (std::ranges::any_of(graph.edges, [&](const Edge& edge) {
        return edge.hazard != Hazard::unobserved && goal.frees(edge.from, edge.to);
      })) {
    return {.placement = &renamed(), .extra_bytes = copied_bytes(hotspot_->graph, 1)[0]};
  }
  if (graph.renaming.moves.empty()) {
    return {.placement = &original()};
  }
  original().reset();
  auto own = std::make_unique<Placement>(*stage_, hotspot_->survey, graph, true, Bytes());
  Placement* const placement = own.get();
  return {std::move(own), placement, copied_bytes(graph, 1)[0]};
}

Ns StepBench::glance(const Timetable& timetable, Placement& placement, Launch launch,
                     Ns hopeless_ns) {
  Contestant contestant(*this, timetable, placement, launch);
  std::vector<Ns> times = {contestant.time()};
  while (times.size() < glanced_runs &&
         (times.size() < 2 || std::ranges::min(times) < hopeless_ns)) {
    times.push_back(contestant.time());
  }
  return std::llround(median(times).value);
}

std::optional<double> StepBench::speedup(const Timetable& timetable, Placement& placement,
                                         Launch launch) {
  Contestant streamed(*this, timetable, placement, launch);
  if (streamed.workload.verify(nullptr) == Verification::wrong) {
    return std::nullopt;
  }
  Contestant serial(*this, std::nullopt, original(), launch);
  const auto sampler = [](Contestant& each) -> Measurement {
    return [&each] {
      each.trial.prime();
      return each.time();
    };
  };
  const auto samples =
      sample_interleaved(std::array{sampler(serial), sampler(streamed)}, of_a_speedup);
  return median(samples[0]).value / median(samples[1]).value;
}

}  // namespace tailwave
