#include "analysis/compare/comparison.hpp"

#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include "support/made_up_run.hpp"

namespace tailwave::testing {
namespace {

using enum Judgement;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::ThrowsMessage;
using Runs = std::vector<tailwave::Run>;

/// One gated experiment, serial and on four streams.
tailwave::Run timed(double serial_us, double streams_us, double noise = 0.0005) {
  return {.environment = {.device = h100()},
          .experiments = {made_up_experiment({made_up_row(Launch::gated, 1, serial_us, noise),
                                              made_up_row(Launch::gated, 4, streams_us, noise)})}};
}

tailwave::Run traced(std::int64_t kernels, Ns sum_ns, Ns busy_ns) {
  return {.traced = {{{{}, kernels, sum_ns, busy_ns, sum_ns - busy_ns, 2 * busy_ns}}}};
}

std::vector<Judgement> judged(const Runs& base, const Runs& fresh,
                              const Tolerance& tolerance = {}) {
  std::vector<Judgement> all;
  for (const ComparedRow& row : compare_runs(base, fresh, tolerance).rows) {
    all.push_back(row.judgement);
  }
  return all;
}

Comparison compared(const tailwave::Run& base, const tailwave::Run& fresh,
                    const Tolerance& tolerance = {}) {
  return compare_runs({&base, 1}, {&fresh, 1}, tolerance);
}

TEST(Comparison, FailsOnlyBeyondTheThreshold) {
  EXPECT_THAT(judged({timed(800, 500)}, {timed(812, 525)}), ElementsAre(same, slower));
  EXPECT_THAT(judged({timed(800, 500)}, {timed(812, 525)}, {.threshold = 0.1}),
              ElementsAre(same, same));
}

TEST(Comparison, PassesAFasterSerialBaselineThatLowersTheSpeedUp) {
  EXPECT_THAT(judged({timed(800, 500)}, {timed(550, 500)}), ElementsAre(faster, same));
  EXPECT_EQ(compared(timed(800, 500), timed(550, 500)).result, GateResult::passed);
}

TEST(Comparison, BlamesOverlapOnlyWhereItWasLost) {
  EXPECT_TRUE(compared(timed(800, 500), timed(800, 800)).rows[1].lost_overlap());
  EXPECT_FALSE(compared(timed(800, 500), timed(1600, 1000)).rows[1].lost_overlap());
}

TEST(Comparison, CannotJudgeANoisyOrBusyNode) {
  EXPECT_EQ(compared(timed(800, 500), timed(880, 500, 0.2)).result, GateResult::undecided);
  EXPECT_EQ(compared(timed(800, 500), timed(880, 500, 0.2), {.max_inconclusive = 1}).result,
            GateResult::passed);
  tailwave::Run busy = timed(1600, 1000);
  busy.experiments[0].foreign_share = 0.5;
  EXPECT_THAT(judged({timed(800, 500)}, {busy}), ElementsAre(inconclusive, inconclusive));
}

TEST(Comparison, LearnsFromTheBaselineHowFarRunsDiffer) {
  const Runs base = {timed(800, 500), timed(800, 460), timed(800, 540), timed(800, 500)};
  EXPECT_THAT(judged(base, {timed(850, 535)}), ElementsAre(slower, inconclusive));
}

TEST(Comparison, FailsForARowThatIsMissingOrWrong) {
  tailwave::Run fewer = timed(800, 500);
  fewer.experiments[0].rows.pop_back();
  EXPECT_THAT(judged({timed(800, 500)}, {fewer}), ElementsAre(same, missing));
  EXPECT_THAT(judged({fewer}, {timed(800, 500)}), ElementsAre(same, added));
  for (const Status status : {Status::wrong, Status::failed, Status::does_not_fit}) {
    tailwave::Run bad = timed(800, 500);
    bad.experiments[0].fail(status, "why");
    EXPECT_EQ(compared(timed(800, 500), bad).result, GateResult::failed);
    EXPECT_EQ(compared(bad, bad).result,
              status == Status::does_not_fit ? GateResult::undecided : GateResult::failed);
  }
}

TEST(Comparison, MatchesOnRemedyAndOnConnectionsOnlyWhereSwept) {
  tailwave::Run one = timed(800, 800);
  one.experiments[0].connections = 1;
  EXPECT_THAT(judged({timed(800, 500)}, {one}), ElementsAre(same, slower));
  one.experiments.push_back(timed(800, 500).experiments[0]);
  EXPECT_THAT(judged({timed(800, 500)}, {one}), ElementsAre(same, same, added, added));

  tailwave::Run batched = timed(800, 500);
  batched.experiments[0].rows[1].schedule.remedy = Remedy::batched;
  EXPECT_THAT(judged({timed(800, 500)}, {batched}), ElementsAre(same, missing, added));
}

TEST(Comparison, RefusesWhatCannotBeCompared) {
  tailwave::Run other = timed(800, 500);
  other.environment.device.name = "NVIDIA A100";
  EXPECT_THAT([&] { compared(timed(800, 500), other); },
              ThrowsMessage<InputError>(HasSubstr("--across-gpus")));
  EXPECT_THAT(compared(timed(800, 500), other, {.across_gpus = true}).changes,
              ElementsAre(HasSubstr("to NVIDIA A100")));
  other = timed(800, 500);
  other.experiments[0].plan.cache = Cache::flushed;
  EXPECT_THAT([&] { compared(timed(800, 500), other); },
              ThrowsMessage<InputError>(HasSubstr("no row in common")));
}

TEST(Comparison, ListsWhatChangedAroundTheRuns) {
  tailwave::Run base = timed(800, 500);
  tailwave::Run fresh = base;
  base.environment = {h100(), "a", "570", 12080, 12080, 700, "Xeon"};
  fresh.environment = {h100(), "b", "580",  13000,
                       13000,  500, "EPYC", {{{"CUDA_LAUNCH_BLOCKING", "1"}}}};
  EXPECT_THAT(
      compared(base, fresh).changes,
      ElementsAre(HasSubstr("570 to 580"), HasSubstr("12.8 to CUDA 13.0"), HasSubstr("card"),
                  HasSubstr("Xeon to EPYC"), HasSubstr("700 W to 500 W"), HasSubstr("BLOCKING=1")));
}

TEST(Comparison, RaisesNoAlarmOnASingleWallClockSample) {
  const auto replayed = [](Ns as_written) {
    tailwave::Run run = timed(800, 500);
    run.experiments[0].rows.push_back({.schedule = {Launch::as_written}, .samples = {as_written}});
    return run;
  };
  EXPECT_EQ(compared(replayed(900'000), replayed(1'800'000)).result, GateResult::passed);
  const Runs base = {replayed(900'000), replayed(910'000), replayed(890'000), replayed(905'000)};
  EXPECT_THAT(judged(base, {replayed(1'800'000)}), ElementsAre(same, same, slower));
}

TEST(Comparison, JudgesTracesOfTheSameWork) {
  const tailwave::Run base = traced(100, 8'000'000, 5'000'000);
  const ComparedRow serialised = compared(base, traced(100, 8'000'000, 8'000'000)).rows[0];
  EXPECT_EQ(serialised.judgement, slower);
  EXPECT_TRUE(serialised.lost_overlap());
  EXPECT_EQ(compared(base, traced(200, 16'000'000, 10'000'000)).result, GateResult::undecided);
}

TEST(Comparison, DoesNotPassATraceThatTakesThreeTimesAsLong) {
  const auto lasting = [](Ns active_ms, std::optional<Ns> span_ms) {
    tailwave::Run run = traced(100, 8'000'000, 5'000'000);
    run.traced->at(0).active_ns = active_ms * 1'000'000;
    run.traced->at(0).span_ns = span_ms ? std::optional(*span_ms * 1'000'000) : std::nullopt;
    return run;
  };
  EXPECT_EQ(compared(lasting(10, {}), lasting(30, 30)).result, GateResult::undecided);
  EXPECT_EQ(compared(lasting(10, 10), lasting(10, 30)).result, GateResult::undecided);
  EXPECT_EQ(compared(lasting(10, 10), lasting(12, 12)).result, GateResult::passed);
  EXPECT_EQ(compared(lasting(30, 30), lasting(10, 10)).result, GateResult::passed);
  EXPECT_EQ(compared(lasting(10, 10), lasting(10, 30), {.max_inconclusive = 1}).result,
            GateResult::passed);
  EXPECT_THAT(judged(Runs(4, lasting(10, 10)), {lasting(30, 30)}), ElementsAre(same, slower));
}

TEST(Comparison, FailsForAHotspotThatHasBecomeDependent) {
  const auto replayed = [](Independence independence) {
    tailwave::Run run = timed(800, 500);
    run.experiments[0].hotspot.emplace().independence = independence;
    return Runs{run};
  };
  using enum Independence;
  EXPECT_THAT(judged(replayed(independent), replayed(dependent)), ElementsAre(same, wrong));
  EXPECT_THAT(judged(replayed(dependent), replayed(dependent)), ElementsAre(same, same));
  EXPECT_THAT(judged(replayed(dependent), replayed(independent)), ElementsAre(same, same));
}

TEST(Comparison, JudgesTheTimesAmongCosts) {
  const auto costs = [](double us) {
    return tailwave::Run{
        .costs = {{.probe = "launch",
                   .measure = "call",
                   .samples = made_up_row(Launch::live, 1, us).samples},
                  {.probe = "streams", .measure = "memory", .unit = "bytes", .value = us}}};
  };
  EXPECT_THAT(judged({costs(3.6)}, {costs(3.7)}), ElementsAre(same));
  EXPECT_THAT(judged({costs(3.6)}, {costs(7)}), ElementsAre(slower));
}

RC_GTEST_PROP(Comparison, NeverFailsForAnImprovement, ()) {
  const auto between = [](int low, int high) { return *rc::gen::inRange(low, high) / 1000.0; };
  const tailwave::Run base = timed(800, 500, between(0, 300));
  const tailwave::Run fresh =
      timed(800 * between(10, 1001), 500 * between(10, 1001), between(0, 300));
  RC_ASSERT(compared(base, fresh).result != GateResult::failed);
}

}  // namespace
}  // namespace tailwave::testing
