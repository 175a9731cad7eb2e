#include "runner/repetitions.hpp"

#include <gtest/gtest.h>

#include "tailwave/error.hpp"

namespace tailwave {
namespace {

OpRecord kernel(std::string_view name, Ns start, std::uint32_t correlation) {
  return {.start = start, .end = start + 5, .correlation = correlation, .name = name};
}

/// The host's clock is far from the GPU's.
CallRecord call(std::string_view name, std::uint32_t correlation) {
  return {
      .start = 1 + correlation, .end = 2 + correlation, .correlation = correlation, .name = name};
}

std::vector<Record> one_repetition() {
  return {kernel(mark_kernel_name, 900, 20), kernel("work", 830, 13),
          kernel("priming", 700, 5),         kernel(mark_kernel_name, 800, 10),
          kernel(gate_kernel_name, 810, 12), call("cudaStreamSynchronize", 11),
          call("cudaLaunchKernel", 13),      call("cudaLaunchKernel", 20)};
}

TEST(Repetitions, HoldOnlyWhatLiesBetweenTheMarks) {
  const Trace trace = split_repetitions(one_repetition(), {}, 1).at(0);
  ASSERT_EQ(trace.ops.size(), 1U);
  EXPECT_EQ(trace.names[trace.shapes[trace.ops[0].shape].name], "work");
  ASSERT_EQ(trace.calls.size(), 1U);
  EXPECT_EQ(trace.calls[0].start, 1);
  EXPECT_EQ(trace.ops[0].call, 0U);
}

TEST(Repetitions, AreRefusedAfterEitherFormOfLoss) {
  for (const Record& loss : {Record(DroppedRecords{3}), Record(kernel("work", 0, 14))}) {
    std::vector<Record> records = one_repetition();
    records.push_back(loss);
    EXPECT_THROW(split_repetitions(records, {}, 1), RunError);
  }
  EXPECT_THROW(split_repetitions(one_repetition(), {}, 2), RunError);
}

}  // namespace
}  // namespace tailwave
