#include "replay/program_times.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "base/statistics.hpp"

namespace tailwave {
namespace {

Ns middle(const std::vector<Ns>& values) { return std::llround(median(values).value); }

bool same_launches(const Task& a, const Task& b) {
  return std::ranges::equal(a.operations, b.operations, [](const Operation& x, const Operation& y) {
    return x.name == y.name && x.grid == y.grid;
  });
}

/// The captured group on the program's own clocks, with the capture's pauses taken out.
void work_out_from_capture(const std::vector<Task>& tasks, ProgramTimes& times) {
  // A kernel's first launch also loads it, so where it is launched again, that stands for both.
  std::map<std::string, std::vector<Ns>> host_ns_of;
  for (const Task& task : tasks) {
    for (const Operation& operation : task.operations) {
      host_ns_of[operation.name].push_back(operation.host_ns);
    }
  }
  Ns host = 0;
  Ns gpu = 0;
  for (const Task& task : tasks) {
    const Ns start = host;
    for (const Operation& operation : task.operations) {
      const std::vector<Ns>& all = host_ns_of[operation.name];
      const Ns usual = all.size() > 1 ? middle({all.begin() + 1, all.end()}) : all[0];
      host += std::min(operation.host_ns, usual);
      gpu = std::max(gpu, host) + operation.gpu_ns;
    }
    times.host_ns.push_back(host - start);
  }
  times.samples = {std::max<Ns>(gpu, 1)};
  times.source =
      "No like instances ran uncaptured, so the as-written time is worked out from the records of "
      "the "
      "captured ones, with the capture's pauses taken out. Run the hotspot in a loop to have it "
      "measured.";
}

}  // namespace

ProgramTimes program_times(const std::vector<Task>& tasks, const Observations& observations) {
  ProgramTimes times;
  std::vector<Ns> later_kernel_ns;
  bool repeats = true;
  for (std::size_t i = 1; i < observations.traced.size(); ++i) {
    repeats = repeats && observations.traced[i].launches == observations.traced[0].launches;
    later_kernel_ns.push_back(observations.traced[i].kernel_ns);
  }
  if (!repeats) {
    times.varying_shapes =
        "Launch shapes vary from one pass to the next, so the graph would have to be rebuilt or "
        "updated.";
  } else if (!std::ranges::all_of(tasks, [&](const Task& task) {
               return task.name != tasks[0].name || same_launches(task, tasks[0]);
             })) {
    times.varying_shapes =
        "Launch shapes vary between the instances: a graph holds only for this sequence of them.";
  }
  if (repeats && !later_kernel_ns.empty()) {
    times.kernel_ns = middle(later_kernel_ns);
  } else if (!observations.traced.empty()) {
    times.kernel_ns = observations.traced[0].kernel_ns;
  }

  std::vector<std::vector<Ns>> host_ns(tasks.size());
  for (const TimedGroup& group : observations.timed) {
    if (repeats && group.one_by_one == observations.one_by_one) {
      times.samples.push_back(std::max<Ns>(group.wall_ns, 1));
      for (std::size_t task = 0; task < tasks.size(); ++task) {
        host_ns[task].push_back(group.host_ns.at(task));
      }
    }
  }
  if (times.samples.empty()) {
    work_out_from_capture(tasks, times);
    return times;
  }
  std::ranges::transform(host_ns, std::back_inserter(times.host_ns), middle);
  times.source =
      fmt::format("The as-written time is that of {} uncaptured pass{} of the program{}.",
                  times.samples.size(), times.samples.size() == 1 ? "" : "es",
                  observations.one_by_one ? ", without the pauses between its instances" : "");
  return times;
}

}  // namespace tailwave
