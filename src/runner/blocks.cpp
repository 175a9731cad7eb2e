#include "runner/blocks.hpp"

#include <algorithm>
#include <vector>

#include "analysis/timeline/block_slots.hpp"
#include "runner/trial.hpp"

namespace tailwave {
namespace {

constexpr int repetitions = 3;

std::optional<BlockTrace> record_once(GpuResources& gpu, Workload& workload,
                                      const Experiment& experiment, const Schedule& schedule) {
  bool timed = false;
  std::optional<BlockTrace> trace = workload.record_blocks([&] {
    Trial trial(gpu, workload, experiment, schedule);
    if (schedule.launch == Launch::graph) {
      trial.build_graph();
    }
    trial.warm_up();
    trial.prepare();
    timed = trial.time(1).has_value();
  });
  if (!timed || !trace || trace->spans.empty()) {
    return std::nullopt;
  }
  std::ranges::stable_sort(trace->spans, {}, &BlockSpan::start);
  const Ns first = trace->spans.front().start;
  for (BlockSpan& span : trace->spans) {
    span.start -= first;
    span.end -= first;
  }
  return trace;
}

void record_row(GpuResources& gpu, Workload& workload, const Experiment& experiment, Row& row) {
  std::vector<BlockTrace> traces;
  for (int i = 0; i < repetitions; ++i) {
    std::optional<BlockTrace> trace = record_once(gpu, workload, experiment, row.schedule);
    if (!trace) {
      return;
    }
    traces.push_back(std::move(*trace));
  }
  std::ranges::sort(traces, {}, last_end);
  row.blocks = std::move(traces[repetitions / 2]);
}

}  // namespace

void record_blocks(GpuResources& gpu, Workload& workload, Experiment& experiment) {
  // Gated comes first, since the host plays no part in it.
  for (const Launch launch : {Launch::gated, Launch::live, Launch::graph}) {
    if (experiment.serial(launch) == nullptr) {
      continue;
    }
    const int most = std::ranges::max(experiment.plan.schedules, {}, &Schedule::streams).streams;
    for (Row& row : experiment.rows) {
      const Schedule& schedule = row.schedule;
      if (row.ok() && schedule.launch == launch && schedule.remedy == Remedy::none &&
          (schedule.serial() || schedule.streams == most)) {
        record_row(gpu, workload, experiment, row);
      }
    }
    return;
  }
}

}  // namespace tailwave
