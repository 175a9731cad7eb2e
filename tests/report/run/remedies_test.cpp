#include <gmock/gmock.h>

#include "formats/run/run_json.hpp"
#include "support/made_up_run.hpp"
#include "support/rendered.hpp"
#include "sweep/plan_options.hpp"

namespace tailwave::testing {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;

/// Serial takes 810 µs live, and four streams 520.
CsvRow verdict_with(const Schedule& schedule, double us, double noise = 0.002) {
  tailwave::Run run = made_up_run();
  Row& row = run.experiments[0].rows.emplace_back(
      made_up_row(schedule.launch, schedule.streams, us, noise));
  row.schedule = schedule;
  return parse_csv(file(render_run(run), "verdicts.csv")).at(0);
}

TEST(Remedies, TheReportSaysHowEachFaresAgainstStreams) {
  const auto reason = [](Remedy remedy, double us, double noise = 0.002) {
    return verdict_with({.remedy = remedy}, us, noise).at("reason");
  };
  EXPECT_THAT(reason(Remedy::batched, 400),
              HasSubstr("One batched launch beats 4 streams (live): 1.30x (1.30–1.30) over them, "
                        "2.02x over serial."));
  EXPECT_THAT(reason(Remedy::pdl, 515), HasSubstr("Dependent launch matches 4 streams"));
  EXPECT_THAT(reason(Remedy::pdl, 700), HasSubstr("Dependent launch loses to 4 streams"));
  EXPECT_THAT(reason(Remedy::pdl, 495, 0.03), HasSubstr("is too close to call against"));
}

TEST(Remedies, NeverBecomeTheChoiceOrTheBaseline) {
  for (const Schedule& schedule : {Schedule{.remedy = Remedy::batched},
                                   Schedule{.launch = Launch::graph, .remedy = Remedy::pdl},
                                   Schedule{.streams = 2, .priority = Priority::rising}}) {
    const CsvRow verdict = verdict_with(schedule, 100);
    EXPECT_EQ(verdict.at("verdict"), "streams");
    EXPECT_EQ(verdict.at("streams"), "4");
    EXPECT_NEAR(number(verdict, "speedup_vs_serial_live"), 810.0 / 520, 1e-3);
  }
}

TEST(Priorities, AreSetAgainstTheSameStreamsWithout) {
  EXPECT_THAT(verdict_with({.streams = 4, .priority = Priority::falling}, 400).at("reason"),
              HasSubstr("Falling priority beats 4 streams of equal priority (live): 1.30x"));
  EXPECT_THAT(verdict_with({.streams = 4, .priority = Priority::rising}, 520).at("reason"),
              HasSubstr("Rising priority matches 4 streams of equal priority"));
}

TEST(Priorities, ComeWithTheirBaselinesInAPlan) {
  const PlanOptions options{
      .streams = {"1,4"}, .launches = {"live"}, .priorities = {"rising"}, .remedy = true};
  EXPECT_THAT(make_plans(options, 4).at(0).schedules,
              ::testing::ElementsAre(Schedule{}, Schedule{.remedy = Remedy::batched},
                                     Schedule{.remedy = Remedy::pdl}, Schedule{.streams = 4},
                                     Schedule{.streams = 4, .priority = Priority::rising}));
  EXPECT_THROW(make_plans({.priorities = {"high"}}, 4), InputError);
}

TEST(TailPicture, DrawsRecordedBlocksAndRefusesImpossibleOnes) {
  tailwave::Run run = made_up_run();
  EXPECT_THAT(file(render_run(run), "report.md"), Not(HasSubstr("tail-1.svg")));
  std::optional<BlockTrace>& blocks = run.experiments[0].rows[2].blocks;
  blocks = {.sms = 2, .slots_per_sm = 1, .grid = 1, .spans = {{0, 1000, 1, 0}}};
  const Report report = render_run(parse_run(to_json(run)));
  EXPECT_THAT(file(report, "plots/tail-1.svg"),
              HasSubstr("gated, serial: 1.00 µs, 50% of block slots idle"));
  EXPECT_THAT(file(report, "plots/tail-1.svg"), HasSubstr("M70.0 232.0h759.3"));
  blocks->slots_per_sm = 0;
  EXPECT_THROW(parse_run(to_json(run)), InputError);
}

}  // namespace
}  // namespace tailwave::testing
