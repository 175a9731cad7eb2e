#include <gmock/gmock.h>

#include "analysis/compare/comparison.hpp"
#include "formats/run/run_json.hpp"
#include "plan/fork_timetable.hpp"
#include "plan/step_description.hpp"
#include "report/run/run_report.hpp"
#include "schedule/list_schedule.hpp"
#include "support/csv_rows.hpp"
#include "support/made_up_run.hpp"
#include "support/recorded_survey.hpp"
#include "support/rendered.hpp"

namespace tailwave::testing {
namespace {

using ::testing::HasSubstr;
using ::testing::StartsWith;

/// Whatever a timetable lets run side by side shares no byte once it has its own renaming.
TEST(RecordedStep, KeepsEveryConflictInEachTimetable) {
  for (const char* name : {"accumulate", "experts", "graphs", "histogram", "layers", "sorts"}) {
    Capture capture;
    Survey survey;
    load_survey(name, capture, survey);
    for (Node& node : survey.nodes) {
      node.task = 0;
    }
    const DependenceGraph free = build_graph(survey, {}, {std::not_equal_to()});
    const StepWork work = step_work(capture, survey, free);
    const Forks forks = find_forks(work, 8);
    std::vector<const Candidate*> changes;
    changes.reserve(forks.candidates.size());
    for (const Candidate& candidate : forks.candidates) {
      changes.push_back(&candidate);
    }
    for (const Timetable& timetable :
         {list_schedule(work.precedence, work.ns, {4}), fork_timetable(work, changes, 4)}) {
      ASSERT_EQ(timetable.steps().size(), work.ns.size()) << name;
      const RenamingGoal goal = goal_of(work, timetable);
      const DependenceGraph fitted = rename_for(survey, free, {}, goal);
      EXPECT_LE(fitted.renaming.fresh_bytes, free.renaming.fresh_bytes) << name;
      for (const Edge& edge : fitted.edges) {
        ASSERT_FALSE(goal.frees(edge.from, edge.to)) << name << ' ' << edge.from << ' ' << edge.to;
      }
    }
  }
}

/// The times are made up.
class StepReport : public ::testing::Test {
 protected:
  tailwave::Run run(double as_written_us, double graph_us, double streams_us) const {
    tailwave::Run made = made_up_run();
    const std::vector<Row> traced = made.experiments[0].rows;
    Experiment& experiment = made.experiments[0] = made_up_experiment(
        {made_up_row(Launch::as_written, 1, as_written_us), made_up_row(Launch::graph, 1, graph_us),
         made_up_row(Launch::graph, 4, streams_us), made_up_row(Launch::graph, 8, streams_us)});
    for (const int row : {1, 2}) {
      experiment.rows[row].records = traced[row + 1].records;
      experiment.rows[row].traced_iterations = 1;
    }
    experiment.workload = "plan";
    experiment.arguments = {};
    experiment.hotspot = {.tasks = {{"step", 4}},
                          .kernel_ns = 800'000,
                          .independence = Independence::independent,
                          .findings = findings,
                          .step = step};
    return parse_run(to_json(made));
  }

  CsvRow verdict(double as_written_us, double graph_us, double streams_us) const {
    return parse_csv(file(render_run(run(as_written_us, graph_us, streams_us), CsvStyle::plain),
                          "verdicts.csv"))
        .at(0);
  }

  HotspotFindings findings;
  StepPlan step{.loop = {"/home/infer.py", "<module>", 7, 7},
                .framework = Framework::pytorch,
                .work_ns = 800'000,
                .critical_path_ns = 300'000,
                .operations = {{1, "=k", 0, {}, "=<b>.py", 3}},
                .speedup_with_whole_calls = 1.6,
                .changes = {{.lines = {"/lib/googlenet.py", "Inception._forward", 218, 219},
                             .instances = 9,
                             .branches = {{218}, {219}},
                             .streams = 2,
                             .speedup_alone = 1.5}}};
};

TEST_F(StepReport, SaysWhatAGraphAndStreamsGiveAndWhatToChange) {
  const CsvRow row = verdict(5600, 800, 500);
  EXPECT_EQ(row.at("verdict"), "streams+graph");
  EXPECT_EQ(row.at("streams"), "4");
  EXPECT_THAT(
      row.at("reason"),
      StartsWith(
          "A step takes 5.60 ms. As a CUDA graph it would take 800 µs (7.00x), and on 4 streams "
          "500 µs (1.60x more). One change gives 1.50x of that: run the 2 branches of "
          "Inception._forward (googlenet.py:218–219) on streams of their own."));
}

TEST_F(StepReport, SaysWhyStreamsGiveNothing) {
  EXPECT_THAT(verdict(5600, 800, 795).at("reason"), HasSubstr("the GPU is full"));
  step.critical_path_ns = 780'000;
  EXPECT_THAT(verdict(805, 800, 795).at("reason"),
              ::testing::ContainsRegex("nothing to gain.*one chain"));
}

TEST_F(StepReport, DoesNotAdviseAGraphToAProgramThatHasOne) {
  findings.uses_graphs = true;
  EXPECT_EQ(verdict(900, 800, 795).at("verdict"), "keep");
  EXPECT_EQ(verdict(900, 800, 500).at("verdict"), "streams+graph");
}

TEST_F(StepReport, NamesWhatIsInTheWayOfAGraph) {
  findings.uncapturable = {1, "getrf", "solve.py:4"};
  EXPECT_THAT(verdict(5600, 800, 500).at("reason"), HasSubstr("no graph can be captured"));
}

TEST_F(StepReport, HasItsTablesASketchAndKeepsNamesAsText) {
  step.changes[0].lines.function = "<script>";
  const Report report = render_run(run(5600, 800, 500), CsvStyle::plain);
  EXPECT_THAT(file(report, "changes.csv"),
              StartsWith("rank,file,line,function,instances,branches,speedup_alone,speedup_with_"
                         "earlier,extra_bytes"));
  EXPECT_EQ(parse_csv(file(report, "schedule.csv")).at(0).at("file"), "'=<b>.py");
  EXPECT_THAT(file(report, "report.md"),
              HasSubstr("    with torch.cuda.stream(streams[1]): ...  # line 219"));
  EXPECT_THAT(file(report, "report.md"), ::testing::Not(HasSubstr(" <script>")));
  EXPECT_THAT(file(report, "plots/timeline-1.svg"), HasSubstr("critical path"));
}

TEST_F(StepReport, CanBeCompared) {
  const std::vector base = {run(5600, 800, 500)};
  EXPECT_EQ(compare_runs(base, base, {}).result, GateResult::passed);
  EXPECT_NE(compare_runs(base, std::vector{run(5600, 800, 700)}, {}).result, GateResult::passed);
}

}  // namespace
}  // namespace tailwave::testing
