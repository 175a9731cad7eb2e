#include <gmock/gmock.h>

#include <filesystem>

#include "costs/measure_costs.hpp"
#include "support/program.hpp"

namespace tailwave::testing {
namespace {

using ::testing::HasSubstr;

TEST(CostsUsage, AnUnknownProbeGetsTheList) {
  const Scratch scratch;
  const Outcome outcome = run_tailwave({"costs", "launch", "lunch", "-o", scratch / "out"});
  EXPECT_EQ(outcome.status, 2);
  EXPECT_THAT(outcome.err, HasSubstr("unknown probe 'lunch'. The choices are: streams, events, "
                                     "launch, graphs, copies, scheduling, concurrency"));
  EXPECT_FALSE(std::filesystem::exists(scratch / "out"));
}

TEST(CostsUsage, AProbeNamedTwiceRunsOnce) {
  EXPECT_EQ(choose_probes(std::vector<std::string>{"launch", "launch"}).size(), 1U);
}

TEST(CostsUsage, RefusesBlockingLaunches) {
  const Outcome outcome =
      run_program({"env", "CUDA_LAUNCH_BLOCKING=1", built_program("tailwave"), "costs"});
  EXPECT_EQ(outcome.status, 2);
  EXPECT_THAT(outcome.err, HasSubstr("CUDA_LAUNCH_BLOCKING"));
}

TEST(CostsUsage, SaysWhenThereIsNoGpu) {
  const Scratch scratch;
  const Outcome outcome = run_program(
      {"env", "CUDA_VISIBLE_DEVICES=", built_program("tailwave"), "costs", "-o", scratch / "out"});
  EXPECT_EQ(outcome.status, 3);
  EXPECT_THAT(outcome.err, HasSubstr("no GPU"));
  EXPECT_FALSE(std::filesystem::exists(scratch / "out"));
}

}  // namespace
}  // namespace tailwave::testing
