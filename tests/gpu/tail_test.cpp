#include <cmath>

#include "support/gpu.hpp"

namespace tailwave::testing {
namespace {

using ::testing::HasSubstr;
using Tail = GpuTest;

TEST_F(Tail, IdleSlotsFollowTheWaveModel) {
  ASSERT_EQ(tailwave({"run", "spin", "-p", "waves=0.25,0.5,1,1.1,2,2.5,4,4.1", "--streams", "4",
                      "--launch", "gated", "--max-time", "1ms"})
                .status,
            0);
  const auto rows = csv("results.csv");
  ASSERT_EQ(rows.size(), 16U);
  for (const CsvRow& row : rows) {
    const double waves = number(row, "waves") * number(row, "streams");
    // Kernels on several streams start a few microseconds apart, which the model leaves out.
    EXPECT_NEAR(number(row, "idle_share"), 1 - (waves / std::ceil(waves)),
                row.at("streams") == "1" ? 0.03 : 0.06)
        << row.at("params") << " on " << row.at("streams");
  }
  EXPECT_THAT(report(), HasSubstr("plots/tail-8.svg"));
}

TEST_F(Tail, BothRemediesFillItAsStreamsDo) {
  ASSERT_EQ(tailwave({"run", "spin", "-p", "waves=1.1", "--streams", "4", "--remedy", "--max-time",
                      "1ms"})
                .status,
            0);
  for (const char* launch : {"live", "gated", "graph"}) {
    for (const char* remedy : {"batched", "pdl"}) {
      const CsvRow row = only_row(csv("results.csv"), {{"launch", launch}, {"remedy", remedy}});
      if (!row.at("status").contains("compute capability 9.0")) {
        EXPECT_NEAR(number(row, "speedup"), 1.6, 0.1) << launch << ' ' << remedy;
        EXPECT_NE(row.at("overlap_share"), "") << row.at("note");
      }
    }
  }
  EXPECT_EQ(csv("verdicts.csv").at(0).at("streams"), "4");
}

TEST_F(Tail, EveryRemedyAndPriorityGivesRightResults) {
  const Outcome outcome = tailwave({"run",
                                    "spin",
                                    "fma",
                                    "triad",
                                    "chain",
                                    "sort",
                                    "reduce",
                                    "scan",
                                    "-p",
                                    "sizes=1/1000/70001",
                                    "-p",
                                    "type=u32,u64,u32-pairs,u64-pairs",
                                    "-p",
                                    "spread=0.5",
                                    "--streams",
                                    "2",
                                    "--remedy",
                                    "--priority",
                                    "falling,rising",
                                    "--max-time",
                                    "1ms",
                                    "--no-trace"});
  ASSERT_EQ(outcome.status, 0) << outcome.out << outcome.err;
  ASSERT_EQ(csv("results.csv").size(), 10U * 3 * 6);
  for (const CsvRow& row : csv("results.csv")) {
    const std::string& workload = row.at("workload");
    const std::string& remedy = row.at("remedy");
    const bool cub = workload == "sort" || workload == "reduce" || workload == "scan";
    if ((cub && remedy == "pdl") || (workload == "scan" && remedy == "batched")) {
      EXPECT_EQ(row.at("status"), "the workload does not offer this remedy");
    } else {
      EXPECT_THAT(row.at("status"), ::testing::AnyOf("ok", HasSubstr("compute capability 9.0")))
          << workload << ' ' << remedy;
    }
  }
}

}  // namespace
}  // namespace tailwave::testing
