#include "analysis/verdict/verdict.hpp"

#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include "support/made_up_run.hpp"

namespace tailwave {
namespace {

using namespace testing;
using enum Launch;

struct Judged {
  Advice advice;
  int streams;
  Doubt doubt = Doubt::none;

  bool operator==(const Judged&) const = default;
};

Judged judged(const Experiment& experiment, const Environment& environment = {}) {
  const Verdict verdict = judge(experiment, environment, 0.05);
  return {verdict.advice,
          verdict.advice > Advice::dependent ? verdict.choice.row->schedule.streams : 0,
          verdict.doubt};
}

/// Against a serial live run of 100 µs.
Experiment against_serial(std::vector<Row> rows) {
  rows.insert(rows.begin(), made_up_row(live, 1, 100));
  return made_up_experiment(rows);
}

Judged doubtful(Doubt doubt) { return {Advice::inconclusive, 0, doubt}; }

TEST(Verdict, TakesMoreEffortOnlyForAFurtherGain) {
  EXPECT_EQ(judged(against_serial({made_up_row(live, 2, 80), made_up_row(live, 4, 78)})),
            (Judged{Advice::streams, 2}));
  EXPECT_EQ(judged(against_serial(
                {made_up_row(live, 4, 70), made_up_row(live, 2, 80), made_up_row(graph, 4, 68)})),
            (Judged{Advice::streams, 4}));
  EXPECT_EQ(judged(against_serial(
                {made_up_row(live, 4, 120), made_up_row(graph, 1, 50), made_up_row(graph, 4, 49)})),
            (Judged{Advice::graph, 1}));
  EXPECT_EQ(judged(against_serial(
                {made_up_row(live, 4, 120), made_up_row(graph, 1, 50), made_up_row(graph, 4, 30)})),
            (Judged{Advice::streams_graph, 4}));
}

TEST(Verdict, DoesNotRestOnGatedTimes) {
  EXPECT_EQ(judged(against_serial(
                {made_up_row(live, 4, 99), made_up_row(gated, 1, 90), made_up_row(gated, 4, 20)})),
            (Judged{Advice::stay_serial, 1}));
  EXPECT_EQ(judged(made_up_experiment({made_up_row(gated, 1, 90), made_up_row(gated, 4, 20)})),
            doubtful(Doubt::no_live));
}

TEST(Verdict, IsInconclusiveWhereTheIntervalHoldsTheThreshold) {
  EXPECT_EQ(judged(against_serial({made_up_row(live, 4, 94, 0.03)})),
            doubtful(Doubt::wide_interval));
  EXPECT_EQ(judged(against_serial({made_up_row(live, 4, 97, 0.03)})),
            doubtful(Doubt::wide_interval));
}

TEST(Verdict, NeverSaysStaySerialWithoutTryingStreams) {
  EXPECT_EQ(judged(against_serial({made_up_row(graph, 1, 99)})), doubtful(Doubt::no_streams));
}

TEST(Verdict, DoubtsOnlyDisturbanceThatMatters) {
  Experiment experiment = against_serial({made_up_row(live, 4, 50)});
  EXPECT_EQ(judged(experiment, {.settings = {{{"CUDA_LAUNCH_BLOCKING", "1"}}}}),
            doubtful(Doubt::launch_blocking));
  EXPECT_EQ(judged(experiment, {.settings = {{{"CUDA_LAUNCH_BLOCKING", "0"}}}}).advice,
            Advice::streams);
  experiment.foreign_share = 0.04;
  EXPECT_EQ(judged(experiment).advice, Advice::streams);
  experiment.foreign_share = 0.5;
  EXPECT_EQ(judged(experiment), doubtful(Doubt::busy_gpu));
}

TEST(Verdict, DoubtsAGainThatHalfTheSamplesDeny) {
  Experiment experiment = against_serial({made_up_row(live, 4, 50)});
  for (Row& row : experiment.rows) {
    row.samples.assign(400, row.samples[0]);
  }
  std::fill_n(experiment.rows[1].samples.begin(), 150, 100'000);
  EXPECT_EQ(judged(experiment), doubtful(Doubt::drift));
}

TEST(Verdict, IsWithheldAfterAWrongResult) {
  EXPECT_EQ(judged(against_serial({made_up_row(live, 2, 50),
                                   {.schedule = {graph, 2}, .status = Status::wrong}}))
                .advice,
            Advice::none);
}

TEST(Verdict, CountsTheLaunchesThatPayForAGraph) {
  const Experiment experiment =
      against_serial({made_up_row(live, 4, 80, 0), made_up_row(graph, 4, 50, 0)});
  EXPECT_EQ(graph_payback_launches(experiment, judge(experiment, {}, 0.05)), 17);  // 500 / 30
}

/// A serial replay of 100 µs with 80 µs of kernels, from a program with as many.
Experiment replayed(double as_written_us, double streams_us) {
  Experiment experiment =
      against_serial({made_up_row(live, 4, streams_us), made_up_row(as_written, 1, as_written_us)});
  experiment.rows[0].records = made_up_trace({{0, 80'000, 0, 1}});
  experiment.hotspot = {.kernel_ns = 80'000, .independence = Independence::independent};
  return experiment;
}

TEST(ReplayVerdict, IsOverTheProgramAsWritten) {
  EXPECT_NEAR(judge(replayed(120, 60), {}, 0.05).choice.speedup.value, 2, 0.001);
  EXPECT_EQ(judged(replayed(90, 92)), (Judged{Advice::stay_serial, 1}));
}

TEST(ReplayVerdict, GivesStreamsNoCreditForDroppedWaits) {
  EXPECT_EQ(judged(replayed(200, 99)), (Judged{Advice::stay_serial, 1}));
}

TEST(ReplayVerdict, NeedsAFaithfulReplayOfIndependentTasks) {
  Experiment experiment = replayed(100, 50);
  experiment.hotspot->independence = Independence::unchecked;
  EXPECT_EQ(judged(experiment), doubtful(Doubt::unchecked));
  experiment.hotspot->kernel_ns = 90'000;
  EXPECT_EQ(judged(experiment), doubtful(Doubt::unfaithful));
  experiment.hotspot->independence = Independence::dependent;
  EXPECT_EQ(judged(experiment).advice, Advice::dependent);
}

TEST(Verdict, OfAGraphNamesTheFastestOptionWithoutOne) {
  const Experiment experiment = against_serial(
      {made_up_row(live, 2, 86), made_up_row(live, 4, 83), made_up_row(graph, 2, 81)});
  const Verdict verdict = judge(experiment, {}, 0.05);
  EXPECT_EQ(verdict.advice, Advice::streams_graph);
  EXPECT_EQ(verdict.best_without_graph.row->schedule.streams, 4);
}

RC_GTEST_PROP(Verdict, NeverAdvisesAChangeThatGainsTooLittle, ()) {
  std::vector<Row> rows;
  for (const Schedule schedule : {Schedule{live, 2}, {live, 4}, {graph, 1}, {graph, 4}}) {
    rows.push_back(made_up_row(schedule.launch, schedule.streams,
                               *rc::gen::resize(100, rc::gen::inRange(85, 120)),
                               *rc::gen::inRange(0, 50) / 1000.0));
  }
  const Experiment experiment = against_serial(rows);
  const Verdict verdict = judge(experiment, {}, 0.05);
  if (verdict.advice > Advice::stay_serial) {
    RC_ASSERT(verdict.choice.speedup.low >= 1.05);
  } else if (verdict.advice == Advice::stay_serial) {
    RC_ASSERT(verdict.best_other->speedup.high < 1.05);
  }
}

}  // namespace
}  // namespace tailwave
