#include "costs/bench.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include "base/statistics.hpp"

namespace tailwave {
namespace {

constexpr Ns primed_below_ns = 2'000'000;
constexpr double to_us = 1e-3;

}  // namespace

Cost& Bench::begin(Measure measure, const Params& params) {
  Cost& row = rows_.emplace_back(Cost{probe_, measure.name(), {params}, std::string(measure.unit)});
  std::ranges::copy(settings_, std::back_inserter(row.params.values));
  return row;
}

void Bench::add(Measure measure, const Params& params, Measurement measurement) {
  entries_.push_back({measure, params});
  // A short sample is shaped by whatever ran before it. This makes that its own measurement.
  measurements_.emplace_back([once = std::move(measurement)] {
    std::optional<Ns> first;
    return wall_ns([&] { first = once(); }) < primed_below_ns ? once() : first;
  });
}

void Bench::take(const Sampling& sampling, decltype(&Bench::spread) keep) {
  const std::vector<Entry> entries = std::exchange(entries_, {});
  std::vector<std::vector<Ns>> samples =
      sample_interleaved(std::exchange(measurements_, {}), sampling);
  for (std::size_t i = 0; i < entries.size(); ++i) {
    (this->*keep)(entries[i].measure, entries[i].params, std::move(samples[i]));
  }
}

void Bench::sample(double patience) {
  take({sampling_.precision, sampling_.max_seconds * patience}, &Bench::add_median);
}

void Bench::sample_distributions(double patience) {
  take({.precision = -1, .max_seconds = sampling_.max_seconds * patience}, &Bench::spread);
}

void Bench::add_median(Measure measure, const Params& params, std::vector<Ns> samples) {
  Cost& row = begin(measure, params);
  if (samples.empty()) {
    row.reason = "the gate timed out before the work was queued";
    return;
  }
  const Interval time = median(samples);
  row.value = time.value * to_us;
  if (samples.size() >= fewest_samples) {
    row.low = time.low * to_us;
    row.high = time.high * to_us;
  }
  row.samples = std::move(samples);
}

void Bench::spread(Measure measure, const Params& params, std::vector<Ns> samples) {
  add_median(measure, params, samples);
  if (samples.empty()) {
    return;
  }
  std::ranges::sort(samples);
  note(measure.mean(), params,
       std::reduce(samples.begin(), samples.end(), 0.0) / static_cast<double>(samples.size()) *
           to_us);
  if (samples.size() >= 100) {
    note(measure.p99(), params,
         static_cast<double>(samples[((samples.size() * 99) - 1) / 100]) * to_us);
  }
  note(measure.max(), params, static_cast<double>(samples.back()) * to_us);
}

}  // namespace tailwave
