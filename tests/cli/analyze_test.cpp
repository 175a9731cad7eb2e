#include <fmt/format.h>
#include <gmock/gmock.h>

#include <boost/algorithm/string/replace.hpp>

#include "support/analysis.hpp"

namespace tailwave::testing {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;

const std::string hotspot = test_data("hotspots/softmax-4.json.gz");

std::string refusal(const std::vector<std::string>& arguments) {
  const Analysis analysis(arguments);
  EXPECT_EQ(analysis.outcome().status, 2);
  EXPECT_FALSE(std::filesystem::exists(analysis.folder()));
  return analysis.outcome().err;
}

TEST(Analyze, PrintsTheEstimateItsAssumptionAndHowToMeasureIt) {
  const Analysis analysis({hotspot, "--range", "branch", "--streams", "2"});
  const CsvRow row = only_row(analysis.csv("opportunities"), {});
  EXPECT_EQ(row.at("range"), "branch");
  EXPECT_EQ(row.at("tasks"), "4");
  EXPECT_EQ(row.at("streams"), "2");
  const std::string page = analysis.text("report.md");
  EXPECT_THAT(page, HasSubstr("independent"));
  EXPECT_THAT(page, HasSubstr("torch.cuda.nvtx.range"));
  EXPECT_THAT(analysis.outcome().out,
              HasSubstr("tailwave replay --range branch --tasks 4 --streams 1,2 -- PROGRAM"));
}

TEST(Analyze, GivesAFolderARowForEachRankInOrder) {
  const Scratch ranks;
  for (const int rank : {10, 2}) {
    write_file(
        ranks / fmt::format("rank{}.json", rank),
        fmt::format(
            R"({{"traceEvents":[{{"ph":"X","cat":"kernel","ts":1,"dur":{0}}}],"distributedInfo":{{"rank":{0}}}}})",
            rank));
  }
  write_file(ranks / "notes.txt", "not a trace");
  const auto rows = Analysis({ranks / "", ranks / "rank2.json"}).csv("devices");
  ASSERT_EQ(rows.size(), 2U);
  EXPECT_EQ(rows[0].at("rank"), "2");
  EXPECT_EQ(rows[1].at("busy_ns"), "10000");
}

TEST(Analyze, WritesNoReportIfOneFileIsBad) {
  const Scratch scratch;
  write_file(scratch / "cut.json", R"({"traceEvents":[)");
  EXPECT_THAT(refusal({hotspot, scratch / "cut.json"}), HasSubstr("cut.json: at byte 16"));
}

TEST(Analyze, SaysWhatCouldBeSelected) {
  EXPECT_THAT(refusal({hotspot, "--range", "brunch"}), HasSubstr("Its ranges are \"branch\""));
  EXPECT_THAT(refusal({hotspot, "--device", "3"}), HasSubstr("Devices with kernels: 0"));
  EXPECT_THAT(refusal({hotspot, "--from", "5s"}), HasSubstr("time window"));
  EXPECT_THAT(refusal({hotspot, "--from", "2ms", "--to", "1ms"}), HasSubstr("later than"));
  EXPECT_THAT(refusal({"no-such.json"}), HasSubstr("no-such.json: No such file"));
  EXPECT_THAT(refusal({TAILWAVE_SOURCE_DIR "/cmake"}), HasSubstr("holds no trace"));
}

TEST(Analyze, NarrowsToATimeWindow) {
  const std::string trace = test_data("causes/one-stream.sqlite");
  const auto kernels = [&](const char* option) {
    return number(Analysis({trace, option, "1.5ms"}).csv("devices").at(0), "kernels");
  };
  EXPECT_GT(kernels("--from"), 0);
  EXPECT_GT(kernels("--to"), 0);
  EXPECT_EQ(kernels("--from") + kernels("--to"), 5);
}

TEST(Analyze, SaysHowToRecordKernelsIfThereAreNone) {
  const Scratch scratch;
  write_file(scratch / "cpu.json", R"({"traceEvents":[]})");
  const Analysis analysis({scratch / "cpu.json"});
  EXPECT_EQ(analysis.csv("devices").at(0).at("kernels"), "0");
  EXPECT_THAT(analysis.outcome().out, HasSubstr("ProfilerActivity.CUDA"));
}

TEST(Analyze, KeepsNamesAsText) {
  const Scratch scratch;
  std::string json = run_program({"/bin/gzip", "-dc", hotspot}).out;
  boost::replace_all(json, "\"branch\"", R"json("=1+1 $(id) <script>|\u001b[2J")json");
  boost::replace_all(json, "\"void at::", "\"@<script>");
  write_file(scratch / "t.json", json);
  const Analysis analysis({scratch / "t.json"});
  EXPECT_EQ(analysis.csv("opportunities").at(0).at("range"), "'=1+1 $(id) <script>| [2J");
  EXPECT_THAT(analysis.csv("kernels").at(0).at("name"), ::testing::StartsWith("'@"));
  EXPECT_THAT(analysis.outcome().out, HasSubstr("--range '=1+1 $(id) <script>| [2J'"));
  EXPECT_THAT(analysis.outcome().out, Not(HasSubstr("\x1b")));
  EXPECT_THAT(analysis.text("report.md"), HasSubstr(R"(\<script\>\|)"));
  EXPECT_THAT(analysis.text("timeline-1.svg"), Not(HasSubstr("<script")));
}

TEST(Analyze, RulesOutAGainOnlyIfItsHighEstimateDoes) {
  // CUB's sorts of 10M keys gain 1.22x, and are estimated at 1.06x.
  EXPECT_THAT(Analysis({TAILWAVE_SOURCE_DIR "/reports/four-sorts-trace"}).text("report.md"),
              HasSubstr("Only a measurement can tell. sort"));
  EXPECT_THAT(Analysis({test_data("hotspots/bmm-16.json.gz")}).text("report.md"),
              HasSubstr("Little to gain. branch"));
}

}  // namespace
}  // namespace tailwave::testing
