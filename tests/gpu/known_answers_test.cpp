#include "support/gpu.hpp"

namespace tailwave::testing {
namespace {

using ::testing::HasSubstr;
using KnownAnswers = GpuTest;

TEST_F(KnownAnswers, SpinFollowsTheWaveModel) {
  ASSERT_EQ(tailwave({"run", "spin", "-p", "waves=0.25,1.0,1.1", "-p", "block=1024", "-p", "us=100",
                      "--tasks", "4", "--streams", "4"})
                .status,
            0);
  const auto gated = [&](const char* waves) {
    return only_row(csv("results.csv"), {{"waves", waves}, {"launch", "gated"}, {"streams", "4"}});
  };
  const CsvRow quarter = gated("0.25");
  EXPECT_GE(number(quarter, "speedup"), 3.7);
  EXPECT_GE(number(quarter, "underfill_gain_us"), 0.9 * number(quarter, "traced_saved_us"));
  EXPECT_EQ(quarter.at("peak_concurrency"), "4");
  EXPECT_LE(number(gated("1"), "speedup"), 1.03);
  const CsvRow tail = gated("1.1");
  EXPECT_NEAR(number(tail, "speedup"), 1.6, 0.05);
  EXPECT_GE(number(tail, "tail_gain_us"), 0.9 * number(tail, "traced_saved_us"));

  const auto verdicts = csv("verdicts.csv");
  EXPECT_THAT(verdicts.at(0).at("verdict"), HasSubstr("streams"));
  EXPECT_EQ(verdicts.at(1).at("verdict"), "stay-serial");
  EXPECT_EQ(verdicts.at(2).at("verdict"), "streams");
  EXPECT_THAT(verdicts.at(2).at("reason"), HasSubstr("is tail effect"));
}

TEST_F(KnownAnswers, ArithmeticOverlapsAndGainsNothing) {
  ASSERT_EQ(
      tailwave({"run", "fma", "-p", "waves=0.5", "-p", "block=1024", "--streams", "4"}).status, 0);
  const CsvRow row = only_row(csv("results.csv"), {{"launch", "gated"}, {"streams", "4"}});
  EXPECT_GE(number(row, "baseline_us"), 4 * 200);
  EXPECT_GE(number(row, "overlap_share"), 0.3);
  EXPECT_LE(number(row, "speedup"), 1.06);
  EXPECT_EQ(csv("verdicts.csv").at(0).at("verdict"), "stay-serial");
}

// The workload sizes its grid with the runtime's call, and the analysis works from records alone.
TEST_F(KnownAnswers, WavesAgreeWithTheRuntimesOccupancy) {
  ASSERT_EQ(tailwave({"run", "spin", "-p", "waves=2", "-p", "block=32,100,256,1024", "-p",
                      "smem=0,5000,32Ki,60Ki", "-p", "us=1", "--tasks", "1", "--launch", "gated"})
                .status,
            0);
  const auto kernels = csv("kernels.csv");
  ASSERT_EQ(kernels.size(), 16U);
  for (const CsvRow& kernel : kernels) {
    EXPECT_EQ(kernel.at("waves"), "2") << kernel.at("params");
  }
}

TEST_F(KnownAnswers, EveryWorkloadIsRightOnEverySchedule) {
  const Outcome outcome = tailwave({"run",         "spin",
                                    "fma",         "triad",
                                    "chain",       "sort",
                                    "reduce",      "scan",
                                    "thrust-sort", "pipeline",
                                    "-p",          "sizes=1/1000/70001",
                                    "-p",          "type=u32,u64,u32-pairs,u64-pairs",
                                    "-p",          "spread=0.5",
                                    "-p",          "policy=nosync",
                                    "--streams",   "2",
                                    "--order",     "depth,breadth",
                                    "--max-time",  "1ms"});
  ASSERT_EQ(outcome.status, 0) << outcome.out << outcome.err;
  ASSERT_EQ(csv("results.csv").size(), 12U * 9);
  for (const CsvRow& row : csv("results.csv")) {
    EXPECT_EQ(row.at("status"), "ok") << row.at("workload");
    EXPECT_NE(row.at("overlap_share"), "") << row.at("workload") << row.at("note");
  }
}

TEST_F(KnownAnswers, TheLongestTaskGetsAStreamOfItsOwn) {
  ASSERT_EQ(
      tailwave({"run", "sort", "-p", "sizes=1M/1M/20M", "--streams", "2", "--launch", "gated"})
          .status,
      0);
  EXPECT_EQ(only_row(csv("results.csv"), {{"streams", "2"}}).at("stream_of_task"), "1 1 0");
}

TEST_F(KnownAnswers, ALoopIsTimedPerIterationEvenPastTheLaunchQueue) {
  ASSERT_EQ(tailwave({"run", "spin", "-p", "waves=0.25", "-p", "us=20", "--iterations", "400",
                      "--streams", "4", "--cache", "flushed", "--max-time", "1ms"})
                .status,
            0);
  for (const char* launch : {"live", "gated", "graph"}) {
    EXPECT_NEAR(
        number(only_row(csv("results.csv"), {{"launch", launch}, {"streams", "1"}}), "median_us"),
        90, 10);
  }
}

TEST_F(KnownAnswers, OneConnectionSerialisesChains) {
  ASSERT_EQ(tailwave({"run", "chain", "-p", "kernels=4", "-p", "us=25", "--tasks", "8", "--streams",
                      "8", "--launch", "gated", "--connections", "1,32"})
                .status,
            0);
  const auto speedup = [&](const char* connections) {
    return number(only_row(csv("results.csv"), {{"connections", connections}, {"streams", "8"}}),
                  "speedup");
  };
  EXPECT_LT(speedup("1"), 1.6);
  EXPECT_GT(speedup("32"), 5);
}

TEST_F(KnownAnswers, RunsOn128Streams) {
  ASSERT_EQ(tailwave({"run", "spin", "-p", "blocks=1", "--tasks", "128", "--streams", "128",
                      "--max-time", "1ms"})
                .status,
            0);
  EXPECT_GT(
      number(only_row(csv("results.csv"), {{"launch", "gated"}, {"streams", "128"}}), "speedup"),
      5);
}

TEST_F(KnownAnswers, TheExampleSorts) {
  const Outcome outcome = run_program({built_program("four-streams"), "100000"});
  EXPECT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_THAT(outcome.out, HasSubstr("four streams"));
}

}  // namespace
}  // namespace tailwave::testing
