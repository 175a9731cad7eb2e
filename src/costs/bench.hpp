#pragma once

#include <fmt/format.h>

#include <functional>
#include <string>
#include <vector>

#include "base/clock.hpp"
#include "runner/sampler.hpp"
#include "tailwave/cost.hpp"

namespace tailwave {

/// Collects one probe's rows. Parameters are written `alive=10;timing=on`.
class Bench {
 public:
  /// `settings` are added to the parameters of every row.
  Bench(std::string probe, std::string settings, const Sampling& sampling)
      : probe_(std::move(probe)), settings_(std::move(settings)), sampling_(sampling) {}

  /// Enters a time for the next sample().
  void add(std::string_view measure, std::string_view params, Measurement measurement);

  /// Samples what was added, interleaved. Slow measurements get `patience` times the usual time.
  void sample(double patience = 1);

  /// The same, but never stops for precision, and adds the rows of spread() for each.
  void sample_distributions(double patience);

  /// A time that the probe sampled itself, with `_p99`, `_max` and `_mean` rows.
  void spread(std::string_view measure, std::string_view params, std::vector<Ns> samples);

  /// A figure with no interval.
  void note(std::string_view measure, std::string_view params, double value, std::string_view unit);

  /// Says why the probe stopped here.
  void stop(std::string_view reason) { begin("", "", "").reason = reason; }

  const std::vector<Cost>& rows() const { return rows_; }

 private:
  struct Entry {
    std::string measure;
    std::string params;
  };

  Cost& begin(std::string_view measure, std::string_view params, std::string_view unit);
  void add_median(std::string_view measure, std::string_view params, std::vector<Ns> samples);
  void take(const Sampling& sampling, decltype(&Bench::spread) keep);

  std::string probe_;
  std::string settings_;
  Sampling sampling_;
  std::vector<Entry> entries_;
  std::vector<Measurement> measurements_;
  std::vector<Cost> rows_;
};

/// The mean time of call(0) to call(count - 1), back to back. One call alone is too short to time.
template <class Call>
Ns ns_per_call(int count, Call call) {
  const Ns all = wall_ns([&] {
    for (int i = 0; i < count; ++i) {
      call(i);
    }
  });
  return (all + (count / 2)) / count;
}

}  // namespace tailwave
