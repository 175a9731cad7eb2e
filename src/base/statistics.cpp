#include "base/statistics.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/math/distributions/binomial.hpp>
#include <boost/sort/pdqsort/pdqsort.hpp>
#include <cmath>
#include <unordered_map>
#include <vector>

#include "base/units.hpp"

namespace tailwave {
namespace {

/// How many samples can be left off each end: the number below the median is binomial.
std::size_t trimmed(std::size_t count) {
  if (count < fewest_samples) {
    return 0;
  }
  // The quantile takes far longer than sorting the samples.
  thread_local std::unordered_map<std::size_t, std::size_t> known;
  const auto [entry, fresh] = known.try_emplace(count);
  if (fresh) {
    const boost::math::binomial below(static_cast<double>(count), 0.5);
    entry->second = static_cast<std::size_t>(quantile(below, 0.025));
  }
  return entry->second;
}

}  // namespace

Interval median(std::span<const Ns> samples) {
  std::vector<double> sorted(samples.begin(), samples.end());
  boost::sort::pdqsort(sorted.begin(), sorted.end());
  const std::size_t last = sorted.size() - 1;
  const std::size_t trim = trimmed(sorted.size());
  return {.value = (sorted[last / 2] + sorted[(last + 1) / 2]) / 2,
          .low = sorted[trim],
          .high = sorted[last - trim]};
}

// The distances to the bounds add in quadrature on a log scale (the MOVER method).
Interval ratio(const Interval& numerator, const Interval& denominator) {
  const auto below = [](const Interval& x) { return std::log(x.value / x.low); };
  const auto above = [](const Interval& x) { return std::log(x.high / x.value); };
  const double value = numerator.value / denominator.value;
  return {.value = value,
          .low = value / std::exp(std::hypot(below(numerator), above(denominator))),
          .high = value * std::exp(std::hypot(above(numerator), below(denominator)))};
}

std::string interval_text(const Interval& speedup) {
  return fmt::format("{} ({:.2f}–{:.2f})", format_speedup(speedup.value), speedup.low,
                     speedup.high);
}

}  // namespace tailwave
