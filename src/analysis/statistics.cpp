#include "analysis/statistics.hpp"

#include <algorithm>
#include <boost/math/distributions/binomial.hpp>
#include <cmath>
#include <vector>

namespace tailwave {
namespace {

/// How many samples can be left off each end: the number below the median is binomial.
std::size_t trimmed(std::size_t count) {
  if (count < fewest_samples) {
    return 0;
  }
  const boost::math::binomial below(static_cast<double>(count), 0.5);
  return static_cast<std::size_t>(quantile(below, 0.025));
}

}  // namespace

Interval median(std::span<const Ns> samples) {
  std::vector<double> sorted(samples.begin(), samples.end());
  std::ranges::sort(sorted);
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

}  // namespace tailwave
