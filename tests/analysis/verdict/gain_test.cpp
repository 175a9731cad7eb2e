#include "analysis/verdict/gain.hpp"

#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include "analysis/verdict/row_figures.hpp"
#include "support/made_up_run.hpp"

namespace tailwave {
namespace {

using namespace testing;

GainSplit split(const std::vector<MadeUpKernel>& serial,
                const std::vector<MadeUpKernel>& streamed) {
  return *split_gain(made_up_trace(serial), made_up_trace(streamed), h100());
}

TEST(Gain, OfHalfWaveKernelsIsUnderfillAndTheGapBetweenThem) {
  const GainSplit gain =
      split({{0, 100, 0, 0.5}, {104, 204, 0, 0.5}}, {{0, 100, 0, 0.5}, {0, 100, 1, 0.5}});
  EXPECT_EQ(gain.gap, 4);
  EXPECT_EQ(gain.underfill, 100);
  EXPECT_EQ(gain.tail, 0);
  EXPECT_EQ(gain.sharing, 0);
}

TEST(Gain, OfAWaveAndAHalfIsTail) {
  const GainSplit gain =
      split({{0, 200, 0, 1.5}, {200, 400, 0, 1.5}}, {{0, 200, 0, 1.5}, {100, 300, 1, 1.5}});
  EXPECT_EQ(gain.tail, 100);
  EXPECT_EQ(gain.total(), 100);
}

TEST(Gain, OfComplementaryKernelsOfWholeWavesIsNoTail) {
  const GainSplit gain =
      split({{0, 100, 0, 2}, {100, 200, 0, 3}}, {{0, 120, 0, 2}, {0, 130, 1, 3}});
  EXPECT_EQ(gain.tail, 0);
  EXPECT_EQ(gain.underfill, 0);
  EXPECT_EQ(gain.sharing, 70);
}

// Rooms of 75 and 25, of which 60 in all were filled.
TEST(Gain, IsDividedByRoom) {
  const GainSplit gain =
      split({{0, 100, 0, 0.25}, {100, 200, 0, 1.5}}, {{0, 110, 0, 0.25}, {0, 140, 1, 1.5}});
  EXPECT_DOUBLE_EQ(gain.underfill, 45);
  EXPECT_DOUBLE_EQ(gain.tail, 15);
}

TEST(Gain, LostToContentionIsNegativeSharing) {
  const GainSplit gain =
      split({{0, 100, 0, 0.5}, {100, 200, 0, 0.5}}, {{0, 230, 0, 0.5}, {0, 230, 1, 0.5}});
  EXPECT_EQ(gain.underfill, 0);
  EXPECT_EQ(gain.sharing, -30);
}

TEST(Gain, OfAHiddenCopyIsCopy) {
  Trace serial = made_up_trace({{0, 100, 0, 1}});
  Trace streamed = serial;
  serial.ops.push_back({.start = 100, .end = 160, .kind = OpKind::download});
  streamed.ops.push_back({.start = 50, .end = 110, .kind = OpKind::download});
  EXPECT_EQ(split_gain(serial, streamed, h100())->copy, 50);
  EXPECT_FALSE(split_gain(serial, streamed, Device{}));
}

RC_GTEST_PROP(Gain, PartsAddUpToTheDifferenceOfSpans, ()) {
  const auto any_trace = [] {
    std::vector<MadeUpKernel> kernels(*rc::gen::inRange(1, 12));
    Ns start = 0;
    for (MadeUpKernel& kernel : kernels) {
      start += *rc::gen::inRange(0, 50);
      kernel = {start, start + *rc::gen::inRange(0, 90), 0, *rc::gen::inRange(1, 40) / 8.0};
    }
    return made_up_trace(kernels);
  };
  const Trace serial = any_trace();
  const Trace streamed = any_trace();
  const GainSplit gain = *split_gain(serial, streamed, h100());
  const Ns saved = measure_overlap(serial.ops).span_ns - measure_overlap(streamed.ops).span_ns;
  RC_ASSERT(std::abs(gain.total() - static_cast<double>(saved)) < 1e-6);
  RC_ASSERT(gain.tail >= 0.0);
  RC_ASSERT(gain.underfill >= 0.0);
}

TEST(RowFigures, LeaveTheSplitEmptyWhereTracingMovedTheSaving) {
  Experiment experiment = made_up_run().experiments[0];
  Row& row = experiment.rows[3];
  EXPECT_DOUBLE_EQ(row_figures(experiment, row, h100()).split->tail, 300'000);
  row.records->ops.back().end += 41'000;
  const RowFigures moved = row_figures(experiment, row, h100());
  EXPECT_FALSE(moved.split);
  EXPECT_EQ(moved.traced_saved_ns, 259'000);
  EXPECT_THAT(moved.note, ::testing::HasSubstr("tracing moved"));
}

}  // namespace
}  // namespace tailwave
