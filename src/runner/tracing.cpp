#include "runner/tracing.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "analysis/overlap.hpp"
#include "analysis/statistics.hpp"
#include "base/record_assembler.hpp"
#include "cupti/recorder.hpp"

namespace tailwave {
namespace {

/// Enough to show the steady state of a loop, and few enough to store.
constexpr int most_traced_iterations = 8;

/// Switches tracing on for as long as it lives.
class Tracing {
 public:
  explicit Tracing(Detail detail) : recorder_(&Recorder::of_process()) {
    recorder_->set_detail(detail);
  }
  Tracing(const Tracing&) = delete;
  Tracing& operator=(const Tracing&) = delete;

  ~Tracing() {
    recorder_->set_sink({});
    try {
      recorder_->set_detail(Detail::off);
    } catch (const RunError&) {  // NOLINT(bugprone-empty-catch): switching on fails the same way.
    }
  }

  /// The records of `work`, which must leave the GPU idle.
  template <class Work>
  Trace record(const Device& device, Work work) {
    recorder_->flush();
    builder_ = {};
    builder_.add(device);
    recorder_->set_sink([assembler = RecordAssembler(builder_, 0)](const Record& record) mutable {
      const auto* op = std::get_if<OpRecord>(&record);
      if (op == nullptr || op->name.find(gate_kernel_name) == std::string_view::npos) {
        assembler.add(record);
      }
    });
    work();
    recorder_->flush();
    recorder_->set_sink({});
    return std::move(builder_).finish();
  }

 private:
  Recorder* recorder_;
  TraceBuilder builder_;
};

/// Times since 1970 are long to store, and say nothing here.
void start_at_one(Trace& trace) {
  const Ns first = trace.calls.empty()
                       ? trace.ops.front().start
                       : std::min(trace.ops.front().start, trace.calls.front().start);
  const auto shift = [&](auto& intervals) {
    for (auto& interval : intervals) {
      interval.start -= first - 1;
      interval.end -= first - 1;
    }
  };
  shift(trace.ops);
  shift(trace.calls);
}

void record_repetitions(Tracing& tracing, Trial& trial, const Device& device, Row& row) {
  const int iterations = std::min(trial.unbroken_iterations(), most_traced_iterations);
  const int repetitions = median(row.samples).value < 20e6 ? 7 : 3;
  std::vector<Trace> traces;
  std::vector<Ns> times;
  trial.prepare();
  trial.time(1);  // A kernel's first traced launch is slow.
  for (int i = 0; i < repetitions; ++i) {
    trial.prepare();
    std::optional<Ns> time;
    Trace trace = tracing.record(device, [&] { time = trial.time(iterations); });
    if (const auto lost = trace.dropped_records + trace.impossible_times; lost > 0) {
      row.no_records = fmt::format("CUPTI lost {} of them", lost);
      return;
    }
    if (time && !trace.ops.empty()) {
      times.push_back(*time);
      traces.push_back(std::move(trace));
    }
  }
  if (traces.empty()) {
    row.no_records = "no repetition could be traced";
    return;
  }
  std::ranges::sort(traces, {},
                    [](const Trace& trace) { return measure_overlap(trace.ops).span_ns; });
  row.records = std::move(traces[traces.size() / 2]);
  start_at_one(*row.records);
  row.traced_ns = std::llround(median(times).value);
  row.traced_iterations = iterations;
}

}  // namespace

void record_trial(Trial& trial, const Device& device, Row& row) {
  std::optional<Tracing> tracing;
  try {
    // Only in a live run do the host's calls bear on what the GPU does.
    tracing.emplace(row.schedule.launch == Launch::live ? Detail::calls : Detail::gpu_work);
  } catch (const RunError& error) {
    row.no_records = error.what();
    return;
  }
  record_repetitions(*tracing, trial, device, row);
}

}  // namespace tailwave
