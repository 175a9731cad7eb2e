#include <gmock/gmock.h>

#include "formats/capture/capture_file.hpp"
#include "formats/run/run_json.hpp"
#include "replay/findings.hpp"
#include "support/made_up_run.hpp"
#include "support/recorded_survey.hpp"
#include "support/rendered.hpp"

namespace tailwave::testing {
namespace {

using ::testing::ContainsRegex;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

/// Footprints of real programs on an H200, from the graph to the sentence. The times are made up.
class RecordedSurvey : public ::testing::Test {
 protected:
  void load(const std::string& name) {
    load_survey(name, capture, survey);
    graph = build_graph(survey);
  }

  Hotspot hotspot(const std::string& no_survey = "") const {
    return describe_hotspot(capture, survey, graph,
                            {.varying = std::vector<bool>(survey.nodes.size())}, no_survey);
  }

  /// Through run.json and back. Unless the program takes less, streams gain 1.6x.
  static std::string verdict(Hotspot hotspot, double as_written_us = 810) {
    tailwave::Run run = made_up_run();
    hotspot.kernel_ns = 800'000;
    run.experiments[0].hotspot = hotspot;
    run.experiments[0].rows.push_back(made_up_row(Launch::as_written, 1, as_written_us));
    return file(render_run(parse_run(to_json(run))), "verdicts.csv");
  }

  Capture capture;
  Survey survey;
  DependenceGraph graph;
};

TEST_F(RecordedSurvey, OfFourSortsAsksForScratch) {
  load("sorts");
  EXPECT_EQ(hotspot().independence, Independence::independent);
  EXPECT_THAT(verdict(hotspot()), HasSubstr("each stream needs its own: 41.3 MB"));
}

TEST_F(RecordedSurvey, OfExpertsWithTensorMapsLeavesNoEdgeBetweenTasks) {
  load("experts");
  EXPECT_EQ(hotspot().independence, Independence::independent);
  EXPECT_TRUE(std::ranges::all_of(graph.edges, [&](const Edge& edge) {
    return graph.lanes[edge.from] == graph.lanes[edge.to];
  }));
  EXPECT_EQ(graph.lanes[latest_first(graph).front()], 7);
}

TEST_F(RecordedSurvey, OfARunningTotalHoldsBackOnlyTheAdds) {
  load("accumulate");
  EXPECT_THAT(verdict(hotspot()), ContainsRegex("Dependent: task 2's .*add.*py:9. reads 262 kB"));
  for (const Edge& edge : graph.edges) {
    if (graph.lanes[edge.from] != graph.lanes[edge.to]) {
      EXPECT_THAT(capture.operations[edge.to].name, HasSubstr("add"));
    }
  }
}

TEST_F(RecordedSurvey, OfPaintedLayersShowsTheirOrder) {
  load("layers");
  EXPECT_THAT(verdict(hotspot()), HasSubstr("so their order shows"));
}

TEST_F(RecordedSurvey, OfAManagedVariableKeepsItsWaits) {
  load("managed");
  EXPECT_THAT(verdict(hotspot()), HasSubstr("4 B of result"));
  EXPECT_THAT(verdict(hotspot()), HasSubstr("waits for data in cuStreamSynchronize"));
}

TEST_F(RecordedSurvey, OfAHistogramIsDependentUntilItsAtomicsCommute) {
  load("histogram");
  EXPECT_THAT(verdict(hotspot()), HasSubstr("atomically"));
  graph.drop_shared_atomics();
  EXPECT_THAT(hotspot().findings->dependences, IsEmpty());
}

TEST_F(RecordedSurvey, OfGraphsSaysToKeepThemIfNothingIsFaster) {
  load("graphs");
  EXPECT_THAT(verdict(hotspot()), HasSubstr("Remove these waits"));
  EXPECT_THAT(verdict(hotspot(), 495), HasSubstr("Keep the program's graphs"));
}

TEST_F(RecordedSurvey, OfAPythonProgramPointsToAPythonExample) {
  load("experts");
  tailwave::Run run = made_up_run();
  run.experiments[0].hotspot = hotspot();
  EXPECT_THAT(render_run(run).terminal, HasSubstr("examples/four_branches.py"));
}

TEST_F(RecordedSurvey, IsNeverIndependentUnobserved) {
  load("sorts");
  EXPECT_THAT(verdict(hotspot("it is missing")), ContainsRegex("Inconclusive: .*libsanitizer"));
  survey.nodes.back().unobserved = true;
  graph = build_graph(survey);
  EXPECT_THAT(verdict(hotspot()), ContainsRegex("Inconclusive: .*touching everything"));
}

}  // namespace
}  // namespace tailwave::testing
