#include "costs/bench.hpp"

#include <gmock/gmock.h>

#include <numeric>
#include <ranges>

#include "costs/population.hpp"
#include "report/costs/probe_rows.hpp"

namespace tailwave {
namespace {

TEST(Bench, GivesMediansInMicrosecondsAndReasonsForVoids) {
  Bench bench("probe", {param::connections(8)}, {});
  bench.add(measure::create, {param::alive(2)}, [] { return 1500; });
  bench.add(measure::gap, {}, [] { return std::nullopt; });
  bench.sample();
  const Cost& steady = bench.rows().at(0);
  EXPECT_EQ(steady.params.joined(), "alive=2;connections=8");
  EXPECT_EQ(steady.value, 1.5);
  EXPECT_EQ(steady.high, 1.5);
  EXPECT_EQ(bench.rows().at(1).value, std::nullopt);
  EXPECT_THAT(bench.rows().at(1).reason, ::testing::HasSubstr("gate timed out"));
}

TEST(Bench, SpreadsShowTheTail) {
  std::vector<Ns> samples(200);
  std::ranges::iota(samples | std::views::reverse, 1);
  Bench bench("probe", {}, {});
  bench.spread(measure::call, {}, samples);
  const ProbeRows rows(bench.rows(), "probe");
  EXPECT_DOUBLE_EQ(rows.at(measure::call.mean()).value, 0.1005);
  EXPECT_DOUBLE_EQ(rows.at(measure::call.p99()).value, 0.198);
  EXPECT_DOUBLE_EQ(rows.at(measure::call.max()).value, 0.2);
}

TEST(Population, TellsAHardLimitFromTheMostTried) {
  int made = 0;
  Population<int> population([&] { return made < 7 ? ++made : throw DoesNotFit("full"); });
  Bench bench("probe", {}, {});
  EXPECT_TRUE(population.grow_to(5));
  population.finish(bench);
  EXPECT_FALSE(population.grow_to(5));
  population.finish(bench);
  const ProbeRows rows(bench.rows(), "probe");
  EXPECT_EQ(rows.at(measure::most_tried).value, 5);
  EXPECT_EQ(rows.at(measure::limit).value, 2);
}

}  // namespace
}  // namespace tailwave
