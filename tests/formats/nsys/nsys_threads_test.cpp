#include <gtest/gtest.h>

#include <algorithm>

#include "formats/nsys/nsys.hpp"

namespace tailwave {
namespace {

TEST(NsysThreads, LinkEveryOperationToItsCallAlthoughEachReadsOnlyOneOfThem) {
  const Trace trace =
      read_nsys(TAILWAVE_SOURCE_DIR "/tests/data/causes/launch-bound.sqlite", {}).trace;
  ASSERT_EQ(trace.ops.size(), 82U);
  EXPECT_EQ(std::ranges::count(trace.ops, no_index, &Op::call), 0);
}

}  // namespace
}  // namespace tailwave
