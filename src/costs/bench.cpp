#include "costs/bench.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include "base/parameter_text.hpp"
#include "base/statistics.hpp"

namespace tailwave {
namespace {

constexpr Ns primed_below_ns = 2'000'000;
constexpr double to_us = 1e-3;

}  // namespace

Cost& Bench::begin(std::string_view measure, std::string_view params, std::string_view unit) {
  return rows_.emplace_back(Cost{.probe = probe_,
                                 .measure = std::string(measure),
                                 .params = parse_params(fmt::format("{};{}", params, settings_)),
                                 .unit = std::string(unit)});
}

void Bench::add(std::string_view measure, std::string_view params, Measurement measurement) {
  entries_.push_back({std::string(measure), std::string(params)});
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

void Bench::add_median(std::string_view measure, std::string_view params, std::vector<Ns> samples) {
  Cost& row = begin(measure, params, "us");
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

void Bench::spread(std::string_view measure, std::string_view params, std::vector<Ns> samples) {
  add_median(measure, params, samples);
  if (samples.empty()) {
    return;
  }
  const auto note_time = [&](std::string_view suffix, double ns) {
    note(fmt::format("{}_{}", measure, suffix), params, ns * to_us, "us");
  };
  std::ranges::sort(samples);
  note_time("mean",
            std::reduce(samples.begin(), samples.end(), 0.0) / static_cast<double>(samples.size()));
  if (samples.size() >= 100) {
    note_time("p99", static_cast<double>(samples[((samples.size() * 99) - 1) / 100]));
  }
  note_time("max", static_cast<double>(samples.back()));
}

void Bench::note(std::string_view measure, std::string_view params, double value,
                 std::string_view unit) {
  begin(measure, params, unit).value = value;
}

}  // namespace tailwave
