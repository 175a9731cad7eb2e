#include "tailwave/trace_builder.hpp"

#include <gtest/gtest.h>

namespace tailwave {
namespace {

TEST(TraceBuilder, LinksWorkToItsCallWithinAProcess) {
  TraceBuilder builder;
  builder.add(Op{.start = 50, .end = 60, .stream = builder.stream(2, 1, 7)}, 9);
  builder.add(Op{.start = 30, .end = 40, .stream = builder.stream(1, 1, 7)}, 9);
  builder.add(Op{.start = 70, .end = 80, .stream = builder.stream(1, 1, 7)}, 10);
  builder.add(Call{.start = 20, .end = 22, .thread = builder.thread({1, 5})}, 9);
  builder.add(Call{.start = 10, .end = 12, .thread = builder.thread({2, 5})}, 9);
  const Trace trace = std::move(builder).finish();
  ASSERT_EQ(trace.ops.size(), 3U);
  EXPECT_EQ(trace.calls[trace.ops[0].call].start, 20);
  EXPECT_EQ(trace.calls[trace.ops[1].call].start, 10);
  EXPECT_EQ(trace.ops[2].call, no_index);
  EXPECT_EQ(trace.streams.size(), 2U);
}

TEST(TraceBuilder, CountsAndLeavesOutImpossibleTimes) {
  TraceBuilder builder;
  const Index stream = builder.stream(1, 1, 7);
  builder.add(Op{.start = 0, .end = 0, .stream = stream}, 0);
  builder.add(Op{.start = 9, .end = 8, .stream = stream}, 0);
  builder.add(Op{.start = 9, .end = 9, .stream = stream}, 0);
  const Trace trace = std::move(builder).finish();
  EXPECT_EQ(trace.ops.size(), 1U);
  EXPECT_EQ(trace.impossible_times, 2);
}

}  // namespace
}  // namespace tailwave
