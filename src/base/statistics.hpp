#pragma once

#include <span>

#include "tailwave/trace.hpp"

namespace tailwave {

/// A value with its 95% confidence interval.
struct Interval {
  double value = 0;
  double low = 0;
  double high = 0;

  /// Half the interval's width, as a share of the value.
  double precision() const { return (high - low) / 2 / value; }
};

/// With fewer, even the lowest and highest sample hold the median less than 95 times in 100.
inline constexpr std::size_t fewest_samples = 6;

/// The interval lies between two order statistics, so it assumes no distribution.
/// `samples` must not be empty.
Interval median(std::span<const Ns> samples);

/// One positive value over another, from independent samples.
Interval ratio(const Interval& numerator, const Interval& denominator);

/// "1.23x (1.22–1.24)"
std::string interval_text(const Interval& speedup);

}  // namespace tailwave
