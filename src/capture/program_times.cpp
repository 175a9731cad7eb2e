#include "capture/program_times.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "base/statistics.hpp"

namespace tailwave {
namespace {

/// Passes with other shapes still stand for the captured one if their kernels take about as long.
constexpr double tolerated_difference = 0.1;

Ns middle(const std::vector<Ns>& values) { return std::llround(median(values).value); }

bool instances_differ(const Capture& capture) {
  using Launches = std::vector<std::pair<std::string, std::vector<int>>>;
  std::vector<Launches> launches(capture.task_names.size());
  for (const Operation& operation : capture.operations) {
    if (operation.kernel && !operation.between) {
      launches[operation.task].emplace_back(operation.kernel->symbol, operation.kernel->grid);
    }
  }
  for (std::size_t task = 1; task < launches.size(); ++task) {
    if (capture.task_names[task] == capture.task_names[0] && launches[task] != launches[0]) {
      return true;
    }
  }
  return false;
}

/// The host's time before each operation. In a program's first pass a kernel's first launch also
/// loads it, so where it is launched again, that stands for both.
std::vector<Ns> gaps_of(const Capture& capture) {
  std::map<std::string, std::vector<Ns>> of_name;
  for (const Operation& operation : capture.operations) {
    of_name[operation.name].push_back(operation.host_ns);
  }
  std::map<std::string, Ns> usual;
  for (const auto& [name, all] : of_name) {
    usual[name] = all.size() > 1 ? middle({all.begin() + 1, all.end()}) : all[0];
  }
  std::vector<Ns> gaps;
  gaps.reserve(capture.operations.size());
  for (const Operation& operation : capture.operations) {
    gaps.push_back(capture.first_instance > 0 ? operation.host_ns
                                              : std::min(operation.host_ns, usual[operation.name]));
  }
  return gaps;
}

/// The captured group on the program's own clocks, with the capture's pauses taken out.
void work_out_from_capture(const Capture& capture, ProgramTimes& times) {
  const std::vector<Ns> gaps = gaps_of(capture);
  times.host_ns.resize(capture.task_names.size());
  Ns host = 0;
  Ns end = 1;
  std::map<int, Ns> stream_end;
  for (std::size_t i = 0; i < gaps.size(); ++i) {
    const Operation& operation = capture.operations[i];
    times.host_ns[operation.task] += gaps[i];
    host = std::max(host + gaps[i], operation.waiting == Waiting::wait ? end : 0);
    Ns& gpu = stream_end[operation.stream];
    gpu = std::max(gpu, host) + operation.gpu_ns;
    end = std::max(end, gpu);
  }
  times.samples = {end};
  times.source =
      "Every like pass was traced, so the as-written time is worked out from the records of the "
      "captured one, with the capture's pauses taken out. A longer loop would have it measured.";
}

void take_from_passes(std::vector<TimedGroup> groups, ProgramTimes& times) {
  const bool traced = std::ranges::all_of(groups, &TimedGroup::traced);
  std::erase_if(groups, [&](const TimedGroup& group) { return group.traced != traced; });
  std::vector<std::vector<Ns>> host_ns(groups[0].host_ns.size());
  for (const TimedGroup& group : groups) {
    times.samples.push_back(std::max<Ns>(group.wall_ns, 1));
    for (std::size_t task = 0; task < host_ns.size(); ++task) {
      host_ns[task].push_back(group.host_ns.at(task));
    }
  }
  std::ranges::transform(host_ns, std::back_inserter(times.host_ns), middle);
  times.source = fmt::format(
      "The as-written time is that of {} uncaptured pass{} of the program{}.{}", groups.size(),
      groups.size() == 1 ? "" : "es",
      groups[0].one_by_one ? ", without the pauses between its instances" : "",
      traced ? " They were traced, which slows each launch a little: the program ended too soon "
               "to be timed without."
             : "");
}

/// A task's long gaps, as far as its usual host time bears them out. The capture itself can make
/// one gap long.
Ns own_work(const Capture& capture, const std::vector<Ns>& host_ns) {
  const std::vector<Ns> gaps = gaps_of(capture);
  std::vector<Ns> long_gaps(host_ns.size());
  std::vector<Ns> unexplained = host_ns;
  for (std::size_t i = 0; i < gaps.size(); ++i) {
    const Operation& operation = capture.operations[i];
    const Ns own = std::min(operation.own_work_ns, gaps[i]);
    long_gaps[operation.task] += own;
    unexplained[operation.task] -= gaps[i] - own;
  }
  Ns total = 0;
  for (std::size_t task = 0; task < host_ns.size(); ++task) {
    const Ns own = std::min(long_gaps[task], unexplained[task]);
    total += own > longest_dispatch_ns ? own : 0;
  }
  return total;
}

}  // namespace

ProgramTimes program_times(const Capture& capture, const Observations& observations) {
  ProgramTimes times;
  const std::vector<TracedGroup>& traced = observations.traced;
  times.kernel_ns = traced.empty() ? 0 : traced[0].kernel_ns;
  std::vector<Ns> later;
  for (std::size_t i = 1; i < traced.size(); ++i) {
    later.push_back(traced[i].kernel_ns);
  }
  bool comparable = true;
  if (!std::ranges::all_of(traced, &TracedGroup::same_shapes)) {
    times.varying_shapes =
        "Launch shapes vary from one pass to the next, so the graph would have to be rebuilt or "
        "updated.";
    comparable = !later.empty() && static_cast<double>(std::abs(middle(later) - times.kernel_ns)) <=
                                       tolerated_difference * static_cast<double>(times.kernel_ns);
  } else if (instances_differ(capture)) {
    times.varying_shapes =
        "Launch shapes vary between the instances: a graph holds only for this sequence of them.";
  }
  if (comparable && !later.empty()) {
    times.kernel_ns = middle(later);
  }

  std::vector<TimedGroup> groups = observations.timed;
  std::erase_if(groups, [&](const TimedGroup& group) {
    return !comparable || group.one_by_one != observations.one_by_one;
  });
  ProgramTimes timed = times;
  work_out_from_capture(capture, times);
  if (!groups.empty()) {
    take_from_passes(groups, timed);
    // Tracing and capturing both only add time, so without a clean pass the lower figure is better.
    if (!std::ranges::all_of(groups, &TimedGroup::traced) ||
        middle(timed.samples) < times.samples[0]) {
      times = timed;
    }
  } else {
    times.samples.clear();
    times.source =
        "No like instances ran uncaptured, so the program's own time is unknown, and speed-ups are "
        "over the serial replay. Run the hotspot in a loop to have it measured.";
  }
  times.own_work_ns = own_work(capture, times.host_ns);
  return times;
}

}  // namespace tailwave
