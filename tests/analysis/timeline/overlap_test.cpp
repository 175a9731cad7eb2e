#include "analysis/timeline/overlap.hpp"

#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include <algorithm>

namespace tailwave {
namespace {

using ::testing::ElementsAre;

TEST(Overlap, AddsUpOnPaper) {
  const std::vector<Op> ops = {{.start = 0, .end = 10},
                               {.start = 4, .end = 12},
                               {.start = 6, .end = 8},
                               {.start = 11, .end = 15, .kind = OpKind::upload},
                               {.start = 20, .end = 25, .kind = OpKind::graph},
                               {.start = 25, .end = 30}};
  const Overlap overlap = measure_overlap(ops);
  EXPECT_EQ(overlap.kernels, 4);
  EXPECT_EQ(overlap.kernel_sum_ns, 25);
  EXPECT_EQ(overlap.span_ns, 30);
  EXPECT_EQ(overlap.busy_ns, 17);
  EXPECT_EQ(overlap.overlapped_ns, 6);
  EXPECT_EQ(overlap.copy_only_ns, 3);
  EXPECT_EQ(overlap.copy_overlapped_ns, 1);
  EXPECT_EQ(overlap.graph_only_ns, 5);
  EXPECT_EQ(overlap.idle_ns, 5);
  EXPECT_THAT(overlap.level_ns, ElementsAre(13, 11, 4, 2));
}

TEST(Overlap, IntervalsAreHalfOpen) {
  const std::vector<Op> ops = {
      {.start = 0, .end = 5}, {.start = 2, .end = 2}, {.start = 5, .end = 9}};
  const Overlap overlap = measure_overlap(ops);
  EXPECT_EQ(overlap.kernels, 3);
  EXPECT_EQ(overlap.overlapped_ns, 0);
  EXPECT_EQ(overlap.peak_concurrency, 1);
}

TEST(Overlap, HasNoShareWithoutKernels) { EXPECT_FALSE(measure_overlap({}).share()); }

RC_GTEST_PROP(Overlap, EqualsCountingEveryNanosecond, ()) {
  constexpr Ns epoch = 1'800'000'000'000'000'001;
  std::vector<Op> ops(*rc::gen::inRange(1, 30));
  for (Op& op : ops) {
    op.start = epoch + *rc::gen::inRange(0, 100);
    op.end = op.start + *rc::gen::inRange(0, 40);
    op.kind = *rc::gen::element(OpKind::kernel, OpKind::kernel, OpKind::memset);
  }
  std::ranges::sort(ops, {}, &Op::start);
  Overlap counted;
  for (Ns t = epoch; t < epoch + 140; ++t) {
    const auto running = [&](OpKind kind) {
      return static_cast<int>(std::ranges::count_if(
          ops, [&](const Op& op) { return op.kind == kind && op.start <= t && t < op.end; }));
    };
    const int kernels = running(OpKind::kernel);
    counted.busy_ns += kernels > 0 ? 1 : 0;
    counted.overlapped_ns += kernels > 1 ? 1 : 0;
    counted.copy_only_ns += kernels == 0 && running(OpKind::memset) > 0 ? 1 : 0;
    counted.peak_concurrency = std::max(counted.peak_concurrency, kernels);
  }
  const Overlap overlap = measure_overlap(ops);
  RC_ASSERT(overlap.busy_ns == counted.busy_ns);
  RC_ASSERT(overlap.overlapped_ns == counted.overlapped_ns);
  RC_ASSERT(overlap.copy_only_ns == counted.copy_only_ns);
  RC_ASSERT(overlap.peak_concurrency == counted.peak_concurrency);
  RC_ASSERT(overlap.busy_ns + overlap.copy_only_ns + overlap.idle_ns == overlap.span_ns);
}

}  // namespace
}  // namespace tailwave
