#include "runner/sampler.hpp"

#include <gtest/gtest.h>

#include <random>

#include "base/statistics.hpp"

namespace tailwave {
namespace {

constexpr Sampling unhurried{.precision = 0.01, .max_seconds = 1000};

TEST(Sampler, GoesOnUntilEveryMedianIsPrecise) {
  std::mt19937 random(1);
  std::normal_distribution<double> noisy(100'000, 5'000);
  const std::vector<Measurement> measurements = {[] { return 1000; },
                                                 [&] { return static_cast<Ns>(noisy(random)); }};
  const auto samples = sample_interleaved(measurements, unhurried);
  EXPECT_LE(median(samples[1]).precision(), 0.01);
  EXPECT_GT(samples[1].size(), 60U);
  EXPECT_LT(samples[1].size(), 600U);
  EXPECT_EQ(samples[0].size(), samples[1].size());
}

TEST(Sampler, CancelsDrift) {
  Ns clock = 100'000;
  const std::vector<Measurement> measurements = {[&] { return 2 * (clock += 20); },
                                                 [&] { return clock += 20; }};
  const auto samples = sample_interleaved(measurements, unhurried);
  EXPECT_NEAR(median(samples[0]).value / median(samples[1]).value, 2, 0.001);
}

TEST(Sampler, StillGivesAnIntervalWhenTimeIsUp) {
  const std::vector<Measurement> measurements = {[] { return 1000; }};
  EXPECT_EQ(sample_interleaved(measurements, {.max_seconds = 0})[0].size(), fewest_samples);
}

TEST(Sampler, RetriesAVoidSampleAndGivesUpOnAHopelessOne) {
  int calls = 0;
  const std::vector<Measurement> measurements = {
      [&] { return ++calls % 2 == 0 ? std::optional<Ns>(7) : std::nullopt; },
      [] { return std::nullopt; }};
  const auto samples = sample_interleaved(measurements, unhurried);
  EXPECT_EQ(samples[0], std::vector<Ns>(31, 7));
  EXPECT_TRUE(samples[1].empty());
}

}  // namespace
}  // namespace tailwave
