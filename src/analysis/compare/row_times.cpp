#include "analysis/compare/row_times.hpp"

#include <algorithm>
#include <boost/sort/pdqsort/pdqsort.hpp>
#include <numeric>

#include "analysis/timeline/overlap.hpp"
#include "analysis/verdict/verdict.hpp"

namespace tailwave {
namespace {

/// The distance between the quartiles of a normal distribution, in standard deviations.
constexpr double quartile_distance = 1.349;

void take_samples(RowTime& row_time, std::vector<Ns> samples, int iterations) {
  boost::sort::pdqsort(samples.begin(), samples.end());
  const Interval all = median(samples);
  const std::size_t quarter = samples.size() / 4;
  row_time.ns = {all.value / iterations, all.low / iterations, all.high / iterations};
  row_time.samples = samples.size();
  row_time.scatter = static_cast<double>(samples[samples.size() - 1 - quarter] - samples[quarter]) /
                     quartile_distance / all.value;
  if (samples.size() < fewest_samples) {
    row_time.source = Source::single_wall_clock;
  }
}

void take_overlap(RowTime& row_time, const auto& times) {
  if (const auto busy = static_cast<double>(times.busy_ns); busy > 0) {
    row_time.overlap_share = static_cast<double>(times.overlapped_ns) / busy;
    row_time.concurrency = static_cast<double>(times.kernel_sum_ns) / busy;
  }
}

RowTime read_row(const Experiment& experiment, const Row& row) {
  const Plan& plan = experiment.plan;
  const Launch launch = row.schedule.launch;
  RowTime row_time{
      .key = {experiment.workload, experiment.arguments.joined(), plan.tasks, name_of(plan.cache),
              plan.iterations, experiment.connections, row.schedule, "median_us"},
      .source = launch == Launch::gated   ? Source::gated
                : launch == Launch::graph ? Source::graph
                                          : Source::live,
      .status = row.status,
      .reason = row.reason,
      .disturbed = experiment.foreign_share > tolerated_foreign_share,
      .dependent = !row.schedule.serial() && experiment.hotspot &&
                   experiment.hotspot->independence == Independence::dependent};
  if (row.ok()) {
    take_samples(row_time, row.samples, plan.iterations);
  }
  if (const std::optional<std::vector<Ns>>& gaps = experiment.kernel_gap_ns;
      gaps && !gaps->empty()) {
    const auto used =
        std::span(*gaps).first(std::min<std::size_t>(gaps->size(), row.schedule.streams));
    row_time.gap_ns =
        std::accumulate(used.begin(), used.end(), 0.0) / static_cast<double>(used.size());
  }
  if (row.records) {
    take_overlap(row_time, measure_overlap(row.records->ops));
    std::vector<int> steps(row.records->streams.size());
    for (const Op& op : row.records->ops) {
      ++steps[op.stream];
    }
    // However many streams there are, the GPU starts only a few operations at a time.
    row_time.steps = std::max<double>(std::ranges::max(steps),
                                      static_cast<double>(row.records->ops.size()) / 4) /
                     row.traced_iterations;
  }
  return row_time;
}

void add_rows(const Experiment& experiment, std::vector<RowTime>& row_times) {
  const std::size_t first = row_times.size();
  for (const Row& row : experiment.rows) {
    row_times.push_back(read_row(experiment, row));
  }
  const Row* const rows = experiment.rows.data();
  for (const Row& row : experiment.rows) {
    if (const Row* serial = experiment.serial(row.schedule.launch); serial != nullptr && row.ok()) {
      RowTime& row_time = row_times[first + (&row - rows)];
      row_time.speedup = row_times[first + (serial - rows)].ns.value / row_time.ns.value;
    }
  }
}

void add_traced(const TracedDevice& device, std::vector<RowTime>& row_times) {
  // There are no samples to scatter. The time that overlap hides depends on the host in their
  // place.
  const double hidden =
      1 - (static_cast<double>(device.busy_ns) / static_cast<double>(device.kernel_sum_ns));
  const auto add = [&](const char* metric, Source source, Ns ns) {
    const auto time = static_cast<double>(ns);
    take_overlap(
        row_times.emplace_back(RowTime{
            .key = {.workload = "trace", .params = device.params.joined(), .metric = metric},
            .source = source,
            .ns = {time, time, time},
            .samples = 1,
            .scatter = hidden,
            .steps = 0,
            .kernels = device.kernels}),
        device);
  };
  add("busy_us", Source::traced_busy, device.busy_ns);
  add("active_us", Source::single_wall_clock, device.active_ns);
  row_times.back().span_ns = device.span_ns;
}

}  // namespace

bool sweeps_connections(const Run& run) {
  return std::ranges::adjacent_find(run.experiments, std::not_equal_to{},
                                    &Experiment::connections) != run.experiments.end();
}

std::vector<RowTime> row_times_of(const Run& run) {
  std::vector<RowTime> row_times;
  for (const Experiment& experiment : run.experiments) {
    add_rows(experiment, row_times);
  }
  // The other costs are counts, sizes, and figures derived from these times.
  for (const Cost& cost : run.costs) {
    if (!cost.samples.empty() && std::ranges::min(cost.samples) > 0) {
      RowTime& row_time = row_times.emplace_back(RowTime{
          .key = {.workload = cost.probe, .params = cost.params.joined(), .metric = cost.measure},
          .source = Source::cost});
      take_samples(row_time, cost.samples, 1);
    }
  }
  for (const TracedDevice& device : run.traced.value_or(std::vector<TracedDevice>())) {
    add_traced(device, row_times);
  }
  return row_times;
}

}  // namespace tailwave
