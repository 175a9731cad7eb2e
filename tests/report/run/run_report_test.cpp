#include "report/run/run_report.hpp"

#include <gmock/gmock.h>

#include "formats/run/run_json.hpp"
#include "support/csv_rows.hpp"
#include "support/made_up_run.hpp"
#include "support/program.hpp"
#include "support/rendered.hpp"

namespace tailwave::testing {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;
using ::testing::StartsWith;

std::string reason(const tailwave::Run& run) {
  return parse_csv(file(render_run(run), "verdicts.csv")).at(0).at("reason");
}

TEST(RunReport, KeepsTheContractsColumns) {
  const Report report = render_run(made_up_run());
  EXPECT_THAT(
      file(report, "results.csv"),
      StartsWith("run_id,label,date,gpu,driver,workload,params,tasks,streams,launch,order,cache,"
                 "connections,status,samples,median_us,ci_low_us,ci_high_us,baseline_us,speedup,"
                 "speedup_low,speedup_high,speedup_vs_serial_live,overlap_share,peak_concurrency,"
                 "saved_us,traced_saved_us,gap_gain_us,copy_gain_us,underfill_gain_us,tail_gain_us,"
                 "sharing_gain_us,n,waves,"));
  EXPECT_THAT(
      file(report, "verdicts.csv"),
      StartsWith(
          "run_id,workload,params,tasks,verdict,streams,order,speedup_vs_serial_live,reason"));
}

TEST(RunReport, GivesTheFiguresOfAWorkedExample) {
  const Report report = render_run(made_up_run());
  const CsvRow key = {{"launch", "gated"}, {"streams", "4"}};
  EXPECT_THAT(only_row(parse_csv(file(report, "results.csv")), key),
              ::testing::IsSupersetOf(CsvRow{{"params", "n=1000000;type=u32"},
                                             {"status", "ok"},
                                             {"median_us", "500"},
                                             {"ci_low_us", "499"},
                                             {"baseline_us", "800"},
                                             {"speedup", "1.6"},
                                             {"speedup_vs_serial_live", "1.62"},
                                             {"overlap_share", "0.6"},
                                             {"peak_concurrency", "3"},
                                             {"tail_gain_us", "300"},
                                             {"underfill_gain_us", "0"},
                                             {"n", "1000000"},
                                             {"waves", "1.25"},
                                             {"model_speedup", "1.6"},
                                             {"tracing_shift", "0.02"}}));
  EXPECT_EQ(only_row(parse_csv(file(report, "kernels.csv")), key).at("slowdown"), "1.125");
  EXPECT_THAT(file(report, "plots/timeline-1.svg"), HasSubstr("gated, 4 streams: 500 µs"));
  EXPECT_THAT(file(report, "timeline.json"), HasSubstr(R"("ts":200.0,"dur":300.0)"));
  EXPECT_THAT(file(report, "report.md"), HasSubstr("examples/four_streams.cu"));
}

TEST(RunReport, PutsTheVerdictInWords) {
  tailwave::Run run = made_up_run();
  EXPECT_EQ(
      reason(run),
      "Use 4 streams: 1.56x (1.55–1.56) on an otherwise idle GPU. With everything queued, streams "
      "give 1.60x: 100% of that gain is tail effect. It needs 120 MB more. A graph would add 4%.");
  EXPECT_THAT(file(render_run(run), "report.md"), HasSubstr("\n- It needs 120 MB more.\n"));
  run.min_gain = 0.02;
  EXPECT_THAT(reason(run),
              HasSubstr("Without a graph, 4 streams give 1.56x (1.55–1.56). Building the "
                        "graph has paid after 25 launches."));
  run.min_gain = 0.9;
  EXPECT_THAT(reason(run), StartsWith("Stay serial: no option that was measured gains 90%."));
}

TEST(RunReport, KeepsWhatAGraphGivesApartFromWhatStreamsAdd) {
  tailwave::Run run = made_up_run();
  std::vector<Row>& rows = run.experiments[0].rows;
  rows[0] = made_up_row(Launch::live, 1, 2415);
  rows[1] = made_up_row(Launch::live, 4, 2500);
  for (const int graph : {4, 5}) {
    rows[graph].records = rows[graph - 2].records;
    rows[graph].traced_iterations = 1;
  }
  EXPECT_THAT(reason(run), HasSubstr("A graph alone gives 3.00x, and streams 1.61x more. 100% of "
                                     "what streams add is tail effect."));
  EXPECT_THAT(parse_csv(file(render_run(run), "verdicts.csv")).at(0),
              ::testing::IsSupersetOf(CsvRow{{"speedup_vs_serial_live", "4.83"},
                                             {"graph_speedup", "3"},
                                             {"streams_speedup", "1.61"}}));
}

TEST(RunReport, PrintsNoPercentageBesideANegativePart) {
  tailwave::Run run = made_up_run();
  Trace& streamed = *run.experiments[0].rows[3].records;
  streamed.ops.back().end -= 50'000;
  streamed.ops.push_back({.start = 499'000, .end = 500'000, .kind = OpKind::memset});
  EXPECT_THAT(reason(run), HasSubstr("that gain is mostly tail effect (300 µs)."));
}

TEST(RunReport, LeavesUnknownFiguresEmptyWithTheReason) {
  tailwave::Run run = made_up_run();
  run.experiments[0].rows[3].records.reset();
  run.experiments[0].rows[3].no_records = "CUPTI lost 3 of them";
  const Report report = render_run(run);
  const CsvRow row =
      only_row(parse_csv(file(report, "results.csv")), {{"launch", "gated"}, {"streams", "4"}});
  EXPECT_EQ(row.at("speedup"), "1.6");
  EXPECT_EQ(row.at("overlap_share"), "");
  EXPECT_EQ(row.at("tail_gain_us"), "");
  EXPECT_THAT(file(report, "report.md"), HasSubstr("CUPTI lost 3 of them"));
}

TEST(RunReport, KeepsUsersTextAsText) {
  tailwave::Run run = made_up_run();
  run.label = "=cmd|<script>";
  run.experiments[0].rows[3].records->names[0] = "a&b";
  const Report report = render_run(run);
  EXPECT_EQ(parse_csv(file(report, "results.csv")).at(0).at("label"), "'=cmd|<script>");
  EXPECT_THAT(file(report, "report.md"), Not(HasSubstr("<script>")));
  EXPECT_THAT(file(report, "plots/timeline-1.svg"), HasSubstr("a&amp;b"));
}

/// The default suite, as an H100 measured it.
class RecordedSuite : public ::testing::Test {
 protected:
  const Report report = render_run(read_run(TAILWAVE_SOURCE_DIR "/reports/h100/run.json.gz"));
};

TEST(StoredReports, AreWhatTheCodeRendersToday) {
  int runs = 0;
  for (const auto& entry :
       std::filesystem::recursive_directory_iterator(TAILWAVE_SOURCE_DIR "/reports")) {
    const std::filesystem::path folder = entry.path().parent_path();
    if (entry.path().filename() == "run.json.gz") {
      ++runs;
      for (const File& each : render_run(read_run(entry.path())).files) {
        const std::filesystem::path kept = folder / each.path;
        if (kept.extension() == ".md" || kept.extension() == ".svg") {
          EXPECT_TRUE(each.content == read_file(kept)) << kept;
        }
      }
    }
  }
  EXPECT_GT(runs, 3);
}

TEST_F(RecordedSuite, HasGainsThatAddUpAndMatchTheKnownAnswers) {
  const auto rows = parse_csv(file(report, "results.csv"));
  for (const CsvRow& row : rows) {
    if (!row.at("tail_gain_us").empty()) {
      EXPECT_NEAR(number(row, "gap_gain_us") + number(row, "copy_gain_us") +
                      number(row, "underfill_gain_us") + number(row, "tail_gain_us") +
                      number(row, "sharing_gain_us"),
                  number(row, "traced_saved_us"), 1e-4);
    }
  }
  const CsvRow tail = only_row(
      rows, {{"workload", "spin"}, {"waves", "1.1"}, {"launch", "gated"}, {"streams", "4"}});
  EXPECT_GT(number(tail, "tail_gain_us"), 0.9 * number(tail, "saved_us"));
}

TEST_F(RecordedSuite, ExplainsThrustAndPageableCopies) {
  const std::string page = file(report, "report.md");
  const auto first_finding = [&](const char* heading) {
    const std::size_t table = page.find("| Cause |", page.find(heading));
    return page.substr(page.find("\n| ", table) + 3, 14);
  };
  EXPECT_THAT(first_finding("## thrust-sort n=1M policy=default"),
              ::testing::AnyOf(StartsWith("allocation"), StartsWith("host-sync")));
  EXPECT_THAT(first_finding("## pipeline n=250k memory=pageable"), StartsWith("pageable-copy"));
}

}  // namespace
}  // namespace tailwave::testing
