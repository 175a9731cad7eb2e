#include "analysis/verdict/row_figures.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "analysis/timeline/block_slots.hpp"

namespace tailwave {
namespace {

constexpr double tolerated_tracing_shift = 0.05;

Interval iteration_time(const Experiment& experiment, const Row& row) {
  const Interval all = median(row.samples);
  const double iterations = experiment.plan.iterations;
  return {all.value / iterations, all.low / iterations, all.high / iterations};
}

std::string why_no_records(const Row& row) {
  return row.untraced ? "it was not traced" : row.no_records;
}

void add_gain(RowFigures& figures, const Experiment& experiment, const Row& serial, const Row& row,
              const Device& device) {
  if (!serial.records) {
    figures.note = "the serial run has no records: " + why_no_records(serial);
    return;
  }
  figures.waves = dominant_waves(*serial.records, device);
  if (&row == &serial) {
    return;
  }
  if (row.schedule.remedy == Remedy::none && !(experiment.hotspot && experiment.hotspot->step)) {
    figures.model_speedup =
        model_speedup(*serial.records, device, experiment.plan.tasks, row.schedule.streams);
  }
  figures.traced_saved_ns =
      static_cast<double>(measure_overlap(serial.records->ops).span_ns - figures.overlap->span_ns) /
      row.traced_iterations;
  if (std::abs(*figures.traced_saved_ns - *figures.saved_ns) >
      tolerated_tracing_shift * *figures.baseline_ns) {
    figures.note = "no gain split: tracing moved the saving by over 5% of the serial time";
    return;
  }
  figures.split = split_gain(*serial.records, *row.records, device, row.traced_iterations);
  if (!figures.split) {
    figures.note = "no gain split: the waves of a kernel are unknown";
  }
}

}  // namespace

RowFigures row_figures(const Experiment& experiment, const Row& row, const Device& device) {
  RowFigures figures;
  if (!row.ok()) {
    return figures;
  }
  const Interval time = figures.time.emplace(iteration_time(experiment, row));
  if (const Row* live = experiment.serial(Launch::live)) {
    figures.speedup_vs_serial_live = iteration_time(experiment, *live).value / time.value;
  }
  if (const Row* program = experiment.serial(Launch::as_written)) {
    figures.speedup_vs_as_written = iteration_time(experiment, *program).value / time.value;
  }
  const Row* serial = experiment.serial(row.schedule.launch);
  if (serial != nullptr) {
    const Interval baseline = iteration_time(experiment, *serial);
    figures.baseline_ns = baseline.value;
    figures.speedup = serial == &row ? Interval{1, 1, 1} : ratio(baseline, time);
    figures.saved_ns = baseline.value - time.value;
  }
  if (row.blocks) {
    figures.idle_share = observed_idle_share(*row.blocks);
    figures.model_idle_share =
        model_idle_share(*row.blocks, experiment.plan.tasks, row.schedule.streams);
  }
  if (!row.records) {
    figures.note = why_no_records(row).empty() ? "" : "no records: " + why_no_records(row);
    return figures;
  }
  figures.overlap = measure_overlap(row.records->ops);
  figures.tracing_shift =
      (static_cast<double>(row.traced_ns) / row.traced_iterations / time.value) - 1;
  if (serial != nullptr) {
    add_gain(figures, experiment, *serial, row, device);
  }
  return figures;
}

std::int64_t extra_bytes(const Experiment& experiment, const Row& row) {
  std::map<int, std::int64_t> of_stream;
  for (std::size_t task = 0; task < row.stream_of_task.size(); ++task) {
    std::int64_t& most = of_stream[row.stream_of_task[task]];
    most = std::max(most, experiment.scratch_bytes.at(task));
  }
  std::int64_t sum = 0;
  std::int64_t largest = 0;
  for (const auto& [stream, bytes] : of_stream) {
    sum += bytes;
    largest = std::max(largest, bytes);
  }
  return sum - largest;
}

}  // namespace tailwave
