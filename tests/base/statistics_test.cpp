#include "base/statistics.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <random>
#include <ranges>

namespace tailwave {
namespace {

std::vector<Ns> one_to(int count) {
  std::vector<Ns> values(count);
  std::ranges::iota(std::views::reverse(values), 1);
  return values;
}

// The ranks are those of the sign test's tables.
TEST(Median, HasTheTextbookInterval) {
  const Interval twenty = median(one_to(20));
  EXPECT_EQ(twenty.value, 10.5);
  EXPECT_EQ(twenty.low, 6);
  EXPECT_EQ(twenty.high, 15);
  EXPECT_EQ(median(one_to(100)).low, 40);
  EXPECT_EQ(median(one_to(6)).low, 1);
  EXPECT_EQ(median(one_to(1)).high, 1);
}

TEST(Ratio, HoldsTheTruthAbout95TimesIn100OnSkewedTimes) {
  std::mt19937 random(1);
  const auto draw = [&](double centre) {
    std::lognormal_distribution<double> time(std::log(centre), 0.3);
    std::vector<Ns> samples(31);
    std::ranges::generate(samples, [&] { return static_cast<Ns>(time(random)); });
    return median(samples);
  };
  int held = 0;
  for (int trial = 0; trial < 1000; ++trial) {
    const Interval speedup = ratio(draw(3e6), draw(2e6));
    held += speedup.low <= 1.5 && 1.5 <= speedup.high ? 1 : 0;
  }
  EXPECT_GE(held, 940);
  EXPECT_LE(held, 990);
}

}  // namespace
}  // namespace tailwave
