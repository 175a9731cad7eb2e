#include "support/gpu.hpp"

namespace tailwave::testing {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;
using Costs = GpuTest;

TEST_F(Costs, FindsWhatCudaGuarantees) {
  const Outcome outcome = tailwave({"costs", "launch", "concurrency", "--max-time", "1ms"});
  ASSERT_EQ(outcome.status, 0) << outcome.out << outcome.err;
  EXPECT_THAT(report(), Not(HasSubstr("Not measured")));
  const auto rows = csv("costs.csv");
  const auto value = [&](const char* measure, const char* params) {
    return number(only_row(rows, {{"measure", measure}, {"params", params}}), "value");
  };
  EXPECT_LT(value("call", ""), value("call_and_synchronize", ""));
  EXPECT_EQ(value("resident", "streams=4;connections=8"), 4);
  EXPECT_LE(value("resident", "streams=256;connections=32"), 128);
  EXPECT_GT(value("chains", "streams=2;connections=1"),
            1.5 * value("chains", "streams=2;connections=8"));
  EXPECT_EQ(value("beside_default", "default=legacy;others=blocking;connections=8"), 1);
  EXPECT_EQ(value("beside_default", "default=per-thread;others=non-blocking;connections=8"), 3);
}

}  // namespace
}  // namespace tailwave::testing
