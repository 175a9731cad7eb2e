#include "replay/page_map.hpp"

#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include "replay/difference.hpp"

namespace tailwave {
namespace {

using ::testing::ElementsAre;

constexpr Address high = 0x7f00'0000'0000;
constexpr Address low = 0x3'0200'0000;
constexpr Address base = 0x5000'0000'0000;

const std::vector<Extent> extents = {{high + 512, high + (2 * page_bytes)}, {low, low + 100}};

TEST(PageMap, HasASlotForEachPageThatIsTouched) {
  const PageMap map(extents);
  EXPECT_THAT(map.slots_of(extents), ElementsAre(16, 2048, 2049));
  EXPECT_EQ(map.size(), 4096);
}

TEST(PageMap, MovesOnlyThePointersAndOnlyTheirUpperHalves) {
  const std::vector<std::uint64_t> words = {high + 512, 1000, low + 8, high + 512};
  EXPECT_THAT(PageMap(extents).relocate(words, std::vector{0, 2}, base),
              ElementsAre(0x5001'0000'0200, 1000, 0x5000'0200'0008, high + 512));
}

TEST(PageMap, MovesAnEndPointerWithItsArray) {
  const Extent last{high - 100, high};
  const PageMap map(std::vector{last, {high + (5 * window_bytes), high + (5 * window_bytes) + 1}});
  EXPECT_EQ(map.offset_of(last.end), window_bytes);
  EXPECT_EQ(map.offset_of(last.begin), window_bytes - 100);
}

RC_GTEST_PROP(PageMap, KeepsDistancesAndAlignmentWithinEachAllocation, ()) {
  const auto below = [](Address limit) {
    return *rc::gen::resize(100, rc::gen::inRange<Address>(0, limit));
  };
  std::vector<Extent> all(1 + below(6));
  for (Extent& extent : all) {
    extent.begin = high + below(8 * window_bytes);
    extent.end = extent.begin + 1 + below(2 * window_bytes);
  }
  const PageMap map(all);
  for (const Extent& extent : all) {
    RC_ASSERT(map.offset_of(extent.end) - map.offset_of(extent.begin) == extent.bytes());
    RC_ASSERT(map.offset_of(extent.begin) % window_bytes == extent.begin % window_bytes);
  }
}

RC_GTEST_PROP(Perturbation, NeverRaisesAByteOrBreaksAlignment,
              (std::uint32_t word, std::uint64_t position)) {
  RC_ASSERT((perturbed(word, position, 3) & ~word) == 0U);
  RC_ASSERT(perturbed(word, position, 0) == word);
  RC_ASSERT(perturbed(-100U, position, 3) == -100U);
}

TEST(Perturbation, ReachesNearlyEverySmallNumberWithinEightSeeds) {
  int reached = 0;
  for (std::uint64_t position = 0; position < 4000; position += 4) {
    bool changed = false;
    for (std::uint32_t seed = 1; seed <= 8; ++seed) {
      changed = changed || perturbed(42, position, seed) != 42;
    }
    reached += changed ? 1 : 0;
  }
  EXPECT_GE(reached, 990);
}

TEST(Output, MayDifferOnlyAsSerialRunsDo) {
  EXPECT_EQ(judge_output({0, 0}, {0, 0}), Verification::equal);
  EXPECT_EQ(judge_output({1, 0}, {0, 0}), Verification::wrong);
  EXPECT_EQ(judge_output({90, 0}, {50, 0}), Verification::nondeterministic);
  EXPECT_EQ(judge_output({90, 40}, {50, 0}), Verification::wrong);
}

TEST(Output, IsChangedByAnExperimentIfFarOrEveryTime) {
  const auto changes = [](std::vector<Difference> runs, const Difference& between_serial_runs) {
    std::size_t next = 0;
    return effect_of([&] { return runs.at(next++); }, between_serial_runs).has_value();
  };
  EXPECT_FALSE(changes({{0, 0}}, {0, 0}));
  EXPECT_TRUE(changes({{3, 1}}, {0, 0}));
  EXPECT_TRUE(changes({{3, 0}, {3, 0}, {3, 0}, {3, 0}}, {0, 0}));
  EXPECT_FALSE(changes({{3, 0}, {2, 0}, {0, 0}}, {0, 0}));
  EXPECT_FALSE(changes({{3, 0}}, {2, 0}));
}

}  // namespace
}  // namespace tailwave
