#pragma once

#include <fmt/format.h>

#include <functional>
#include <string>
#include <vector>

#include "base/clock.hpp"
#include "base/cost_names.hpp"
#include "runner/sampler.hpp"
#include "tailwave/cost.hpp"

namespace tailwave {

/// Collects one probe's rows.
class Bench {
 public:
  /// `settings` are added to the parameters of every row.
  Bench(std::string probe, Params settings, const Sampling& sampling)
      : probe_(std::move(probe)), settings_(std::move(settings)), sampling_(sampling) {}

  /// Enters a time for the next sample().
  void add(Measure measure, const Params& params, Measurement measurement);

  /// Samples what was added, interleaved. Slow measurements get `patience` times the usual time.
  void sample(double patience = 1);

  /// The same, but never stops for precision, and adds the rows of spread() for each.
  void sample_distributions(double patience);

  /// A time that the probe sampled itself, with `_p99`, `_max` and `_mean` rows.
  void spread(Measure measure, const Params& params, std::vector<Ns> samples);

  /// A figure with no interval.
  void note(Measure measure, const Params& params, double value) {
    begin(measure, params).value = value;
  }

  /// Says why the probe stopped here.
  void stop(std::string_view reason) { begin({.unit = ""}, {}).reason = reason; }

  const std::vector<Cost>& rows() const { return rows_; }

 private:
  struct Entry {
    Measure measure;
    Params params;
  };

  Cost& begin(Measure measure, const Params& params);
  void add_median(Measure measure, const Params& params, std::vector<Ns> samples);
  void take(const Sampling& sampling, decltype(&Bench::spread) keep);

  std::string probe_;
  Params settings_;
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
