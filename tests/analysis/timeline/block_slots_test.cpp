#include "analysis/timeline/block_slots.hpp"

#include <gmock/gmock.h>

namespace tailwave {
namespace {

/// Two SMs of two slots, and two kernels of 5 blocks with a gap between them.
BlockTrace two_kernels() {
  BlockTrace trace{.sms = 2, .slots_per_sm = 2, .grid = 5};
  for (const int task : {0, 1}) {
    const Ns start = task * Ns{250};
    for (const int sm : {0, 1, 0, 1}) {
      trace.spans.push_back({start, start + 100, sm, task});
    }
    trace.spans.push_back({start + 100, start + 200, 1, task});
  }
  return trace;
}

TEST(BlockSlots, TheIdleShareLeavesOutGapsBetweenKernels) {
  EXPECT_EQ(last_end(two_kernels()), 450);
  EXPECT_DOUBLE_EQ(*observed_idle_share(two_kernels()), 3.0 / 8);
}

TEST(BlockSlots, TheModelSharesWavesBetweenStreams) {
  EXPECT_DOUBLE_EQ(*model_idle_share(two_kernels(), 2, 1), 3.0 / 8);
  EXPECT_NEAR(*model_idle_share(two_kernels(), 2, 2), 1 - (2.5 / 3), 1e-12);
  EXPECT_EQ(model_idle_share(two_kernels(), 4, 4), 0);
}

TEST(BlockSlots, SharesAreUnknownWithoutTimeOrOneGrid) {
  const BlockTrace trace{.sms = 1, .slots_per_sm = 1, .spans = {{}}};
  EXPECT_EQ(observed_idle_share(trace), std::nullopt);
  EXPECT_EQ(model_idle_share(trace, 1, 1), std::nullopt);
}

TEST(BlockSlots, ABlockTakesTheFirstFreeSlotOfItsSm) {
  EXPECT_THAT(assign_slots(two_kernels()), ::testing::ElementsAre(0, 0, 1, 1, 0, 0, 0, 1, 1, 0));
}

TEST(BlockSlots, ACoarseClockNeverAddsASlot) {
  const BlockTrace trace{.sms = 1, .slots_per_sm = 1, .spans = {{0, 101}, {100, 200}}};
  EXPECT_THAT(assign_slots(trace), ::testing::ElementsAre(0, 0));
}

}  // namespace
}  // namespace tailwave
