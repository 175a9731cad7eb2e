#include "analysis/device_analysis.hpp"

#include <gtest/gtest.h>

#include "support/scripted_trace.hpp"

namespace tailwave {
namespace {

using testing::ScriptedTrace;

DeviceAnalysis analyse(ScriptedTrace& script, const Selection& selection = {}, int streams = 4) {
  const Trace trace = script.finish();
  return analyse_device(trace, DeviceOps(trace, 0, selection), selection.range, streams);
}

/// Tasks of one 1 ms kernel, on one stream, launched `pace` µs apart.
ScriptedTrace tasks(int count, int blocks, int pace = 10, bool ranged = true) {
  ScriptedTrace script;
  for (int k = 0; k < count; ++k) {
    const int start = 5 + (std::max(pace, 1000) * k);
    script.kernel({.launched = pace * k, .start = start, .end = start + 1000, .blocks = blocks});
    if (ranged) {
      script.range("task", pace * k, pace * (k + 1));
    }
  }
  return script;
}

Opportunity best(ScriptedTrace script, int streams = 4) {
  return analyse(script, {}, streams).opportunities.at(0);
}

TEST(KernelSummary, HasMediansTailsAndUnusedTime) {
  ScriptedTrace script = tasks(3, 396);
  const KernelSummary kernel = analyse(script).kernels.at(0);
  EXPECT_EQ(kernel.launches, 3);
  EXPECT_EQ(kernel.unused_ns, 750'000);  // 1.5 waves leave a quarter.
  EXPECT_EQ(kernel.launch_call->median_ns, 2000);
  EXPECT_EQ(kernel.queue->median_ns, 993'000);
  EXPECT_EQ(kernel.queue->p99_ns, 1'983'000);
}

TEST(Selection, TakesAHelpersLaunchesButNotAStrangers) {
  ScriptedTrace script;
  script.range("step", 0, 100);
  script.kernel({.launched = 10, .start = 200, .end = 201});
  script.kernel({.launched = 20, .start = 210, .end = 212, .thread = 2});
  script.kernel({.launched = 30, .start = 220, .end = 224, .stream = 5, .thread = 3});
  script.kernel({.launched = 100, .start = 230, .end = 238});
  EXPECT_EQ(analyse(script, {.range = "step"}).overlap.kernel_sum_ns, 3000);
}

TEST(Selection, DoesNotCallOtherWorkIdleOrAFinding) {
  ScriptedTrace script;
  script.range("a1", 0, 3);
  script.range("a2", 506, 509);
  script.kernel({.launched = 0, .start = 3, .end = 13});
  script.kernel({.launched = 3, .start = 13, .end = 500});
  script.kernel({.launched = 506, .start = 509, .end = 519});
  const DeviceAnalysis found = analyse(script, {.range = "a*"});
  EXPECT_EQ(found.overlap.span_ns, 20'000);
  EXPECT_EQ(found.overlap.idle_ns, 0);
  EXPECT_TRUE(found.findings.empty());
}

TEST(Selection, KeepsWhatStartsInTheWindow) {
  ScriptedTrace script = tasks(5, 1);
  EXPECT_EQ(analyse(script, {.from_ns = 1'000'000, .to_ns = 3'000'000}).overlap.kernels, 2);
}

TEST(Estimate, FollowsTheRoomThatKernelsLeave) {
  EXPECT_NEAR(best(tasks(4, 1)).estimate->speedup, 4, 0.05);
  EXPECT_NEAR(best(tasks(4, 1), 2).estimate->speedup, 2, 0.05);
  EXPECT_NEAR(best(tasks(4, 2640)).estimate->speedup, 1, 0.01);
  EXPECT_NEAR(best(tasks(100, 1)).estimate->speedup, 4, 0.05);
}

TEST(Estimate, HoldsBothArithmeticAndWaitingKernels) {
  struct Measured {
    int blocks;
    double arithmetic;
    double waiting;
  };
  // Four kernels of 0.5 and of 1.1 waves, on an H100.
  for (const Measured measured : {Measured{132, 1.03, 1.99}, Measured{290, 1.35, 1.60}}) {
    const Estimate estimate = *best(tasks(4, measured.blocks)).estimate;
    EXPECT_LT(estimate.low, measured.arithmetic);
    EXPECT_GT(estimate.high, measured.waiting);
  }
}

TEST(Opportunities, SayWhenTheHostIsTooSlow) {
  EXPECT_EQ(best(tasks(4, 1, 10)).host_bound, false);
  EXPECT_EQ(best(tasks(4, 1, 2000)).host_bound, true);
}

TEST(Opportunities, OfLongTasksComeFromASample) {
  ScriptedTrace script;
  for (int k = 0; k < 4 * 5000; ++k) {
    script.kernel({.launched = 90 * k, .start = 5 + (100 * k), .end = 105 + (100 * k)});
    if (k % 5000 == 0) {
      script.range("task", 90 * k, 90 * (k + 5000));
    }
  }
  const Opportunity found = best(std::move(script));
  EXPECT_EQ(found.serial_ns, 2'000'000'000);
  EXPECT_NEAR(found.estimate->speedup, 4, 0.06);
  EXPECT_EQ(found.host_bound, false);
}

TEST(Opportunities, CountWorkOnceWhereRangesOverlap) {
  ScriptedTrace script = tasks(4, 1, 10, false);
  for (int task = 0; task < 4; ++task) {
    script.range("request", 10 * task, 1000 + task);
  }
  script.kernel({.launched = 1000, .start = 4005, .end = 5005});
  EXPECT_EQ(best(std::move(script)).serial_ns, 5'000'000);
}

TEST(Opportunities, GiveTheGainForTheWhole) {
  ScriptedTrace script = tasks(4, 1);
  script.kernel({.launched = 50, .start = 4005, .end = 8005, .blocks = 2640});
  const Opportunity found = best(std::move(script));
  EXPECT_DOUBLE_EQ(found.share(), 0.5);
  EXPECT_NEAR(found.whole_speedup(), 1.6, 0.01);
}

TEST(Opportunities, NeedRanges) {
  ScriptedTrace script = tasks(8, 1, 10, false);
  EXPECT_TRUE(analyse(script).opportunities.empty());
}

/// After a slow start, twelve steps of three numbered experts and a wait.
class Steps : public ::testing::Test {
 protected:
  Steps() {
    ScriptedTrace script;
    script.kernel({.launched = 0, .start = 3, .end = 10, .name = "set-up"});
    script.call("cudaMalloc", 3, 90'000);
    for (int at = 90'000; at < 90'000 + (12 * 320); at += 320) {
      script.range("step", at, at + 310);
      for (int expert = 0; expert < 3; ++expert) {
        const int launched = at + (3 * expert);
        script.range("expert[" + std::to_string(expert), launched, launched + 3);
        script.kernel({launched, at + 5 + (100 * expert), at + 105 + (100 * expert)});
      }
      script.call("cudaDeviceSynchronize", at + 10, at + 308);
    }
    trace = script.finish();
    analysis =
        analyse_device(trace, DeviceOps(trace, 0, {}), "", 4, find_steady_state(trace, trace.ops));
  }

  Trace trace;
  DeviceAnalysis analysis;
};

TEST_F(Steps, AreWhatTheFindingsAreAboutAndTotalsCoverAll) {
  EXPECT_EQ(analysis.steady.value().step_ns, 320'000);
  EXPECT_EQ(analysis.steady->operations, 3);
  EXPECT_EQ(analysis.findings.at(0).cause, Cause::one_stream);
  EXPECT_EQ(analysis.overlap.kernels, 37);
}

TEST_F(Steps, HoldTheTasksAndAreNoneThemselves) {
  ASSERT_EQ(analysis.opportunities.size(), 1U);
  EXPECT_EQ(analysis.opportunities[0].name, "expert\\[*");
  EXPECT_EQ(analysis.opportunities[0].tasks, 3);
}

TEST(Opportunities, OfAProgramWithStreamsIsTheTimeLostToLaunching) {
  ScriptedTrace script;
  script.kernel({.launched = 0, .start = 3, .end = 13, .stream = 1});
  script.kernel({.launched = 100, .start = 103, .end = 113, .stream = 2});
  // Without the host's delay, the second kernel would run beside the first.
  EXPECT_NEAR(static_cast<double>(*analyse(script).graph_recovery_ns), 100'000, 100);
}

}  // namespace
}  // namespace tailwave
