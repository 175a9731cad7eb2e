#include "runner/tracing.hpp"

#include <algorithm>
#include <cmath>

#include "analysis/timeline/overlap.hpp"
#include "base/statistics.hpp"
#include "cupti/recorder.hpp"
#include "runner/remedies.hpp"
#include "runner/repetitions.hpp"
#include "runner/trial.hpp"

namespace tailwave {
namespace {

/// Collects records for as long as it lives. Their text is CUPTI's, which keeps it for good.
class Collector {
 public:
  explicit Collector(Detail detail) : recorder_(&Recorder::of_process()) {
    recorder_->set_detail(detail);
    recorder_->set_sink([this](const Record& record) { records_.push_back(record); });
  }
  ~Collector() { recorder_->set_sink({}); }
  Collector(const Collector&) = delete;
  Collector& operator=(const Collector&) = delete;

  /// The GPU must be idle.
  std::vector<Record> finish() {
    recorder_->flush();
    recorder_->set_sink({});
    return std::move(records_);
  }

 private:
  Recorder* recorder_;
  std::vector<Record> records_;
};

/// Nothing where the gate timed out.
std::optional<std::vector<Ns>> repeat(GpuResources& gpu, Trial& trial, int iterations,
                                      int repetitions) {
  std::vector<Ns> times;
  for (int i = 0; i < repetitions; ++i) {
    trial.prime();
    trial.prepare();
    mark_records(gpu.streams.origin());
    const std::optional<Ns> time = trial.time(iterations);
    mark_records(gpu.streams.origin());
    if (!time) {
      return std::nullopt;
    }
    times.push_back(*time);
  }
  return times;
}

void keep_median(std::vector<Trace> traces, Row& row) {
  std::ranges::sort(traces, {},
                    [](const Trace& trace) { return measure_overlap(trace.ops).span_ns; });
  row.records = std::move(traces[traces.size() / 2]);
  row.no_records.clear();
}

void trace_row(GpuResources& gpu, Workload& workload, const Device& device,
               const Experiment& experiment, Row& row) {
  row.untraced = false;
  std::optional<Collector> collector;
  try {
    // Only in a live run do the host's calls bear on what the GPU does.
    collector.emplace(row.schedule.launch == Launch::live ? Detail::calls : Detail::gpu_work);
  } catch (const RunError& error) {
    row.no_records = error.what();
    return;
  }
  Trial trial(gpu, workload, experiment, row.schedule);
  if (row.schedule.launch == Launch::graph) {
    trial.build_graph();
  }
  trial.warm_up();
  const auto times =
      repeat(gpu, trial, row.traced_iterations, median(row.samples).value < 20e6 ? 7 : 3);
  const std::vector<Record> records = collector->finish();
  if (!times) {
    row.no_records = "the gate timed out under tracing";
    return;
  }
  try {
    keep_median(split_repetitions(records, device, times->size()), row);
    row.traced_ns = std::llround(median(*times).value);
  } catch (const RunError& error) {
    row.no_records = error.what();
  }
}

}  // namespace

void trace_schedules(GpuResources& gpu, Workload& workload, const Device& device,
                     Experiment& experiment) {
  Remedies remedies(workload);
  for (Row& row : experiment.rows) {
    if (row.ok() && row.schedule.launch != Launch::as_written) {
      trace_row(gpu, remedies.with(row.schedule), device, experiment, row);
    }
  }
}

}  // namespace tailwave
