#include <gmock/gmock.h>

#include <boost/algorithm/string/replace.hpp>

#include "formats/run/run_json.hpp"
#include "support/csv_rows.hpp"
#include "support/made_up_run.hpp"
#include "support/program.hpp"

namespace tailwave::testing {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;
using Words = std::vector<std::string>;

const std::string data = TAILWAVE_SOURCE_DIR "/tests/data/";

class StoredRuns : public ::testing::Test {
 protected:
  void store(const std::string& name, const tailwave::Run& run) const {
    write_file(scratch / (name + "/run.json"), to_json(run));
  }

  Outcome tailwave(Words words) const {
    words.insert(words.end(), {"-o", scratch / "out", "--force"});
    return run_tailwave(words);
  }

  Outcome compare(const std::string& base, const std::string& fresh) const {
    return tailwave({"compare", scratch / base, scratch / fresh});
  }

  Scratch scratch;
};

TEST_F(StoredRuns, CompareNamesLostOverlapInEveryOutput) {
  tailwave::Run run = made_up_run();
  run.experiments[0].workload = "a<b & \"c\"|d";
  store("base", run);
  std::vector<Row>& rows = run.experiments[0].rows;
  rows[3].samples = rows[2].samples;
  rows[3].records = rows[2].records;
  store("new", run);
  EXPECT_EQ(compare("base", "base/run.json").status, 0);
  EXPECT_EQ(compare("new", "base").status, 0);

  const Outcome outcome = compare("base", "new");
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.out, HasSubstr("1 slower, 5 same"));
  const CsvRow row = only_row(read_csv(scratch / "out/comparison.csv"), {{"status", "slower"}});
  EXPECT_EQ(row.at("base") + ' ' + row.at("new") + ' ' + row.at("change_percent"), "500 800 60");
  EXPECT_THAT(row.at("cause"), HasSubstr("lost overlap: 60% → 0%"));
  EXPECT_THAT(read_file(scratch / "out/report.md"),
              AllOf(HasSubstr("**Regression.**"), HasSubstr(R"(a\<b \& "c"\|d)")));
  EXPECT_THAT(read_file(scratch / "out/junit.xml"),
              AllOf(HasSubstr(R"(tests="7" failures="1" errors="0")"),
                    HasSubstr("a&lt;b &amp; &quot;c&quot;|d")));

  run = made_up_run();
  store("base", run);
  run.experiments[0].foreign_share = 0.5;
  store("new", run);
  EXPECT_EQ(compare("base", "new").status, 4);
}

TEST_F(StoredRuns, ARunIsNoPartOfItsOwnBaseline) {
  store("nightly/monday", made_up_run());
  store("nightly/tuesday", made_up_run());
  store("nightly/today", made_up_run());
  ASSERT_EQ(compare("nightly", "nightly/today").status, 0);
  EXPECT_EQ(read_csv(scratch / "out/comparison.csv").at(0).at("base_runs"), "2");
}

TEST_F(StoredRuns, BadInputIsRefusedWithTheFileAndTheCause) {
  const std::string good = to_json(made_up_run());
  store("base", made_up_run());
  write_file(scratch / "cut/run.json", good.substr(0, good.size() - 40));
  write_file(scratch / "later/run.json",
             boost::replace_first_copy(good, "\"version\":1", "\"version\":99"));
  write_file(scratch / "base/results.csv", "run_id\r\n");
  write_file(scratch / "empty/notes.txt", "");
  for (const auto& [name, message] : std::vector<std::pair<std::string, std::string>>{
           {"cut", "cut/run.json: it is damaged"},
           {"later", "later/run.json: it has format version 99"},
           {"base/results.csv", "Use " + scratch / "base/run.json"},
           {"empty", "no run.json"},
           {"absent", "No such file"}}) {
    for (const char* command : {"compare", "report"}) {
      const Outcome outcome = tailwave({command, scratch / "base", scratch / name});
      EXPECT_EQ(outcome.status, 2) << command << ' ' << name;
      EXPECT_THAT(outcome.err, HasSubstr(message));
    }
  }
  EXPECT_EQ(tailwave({"compare", scratch / "base", scratch / "base", "--threshold", "-1%"}).status,
            2);
}

TEST_F(StoredRuns, HistoryIsInOrderOfDate) {
  for (const auto& [name, day] : {std::pair("a", "03"), {"b", "01"}, {"c", "02"}}) {
    tailwave::Run run = made_up_run();
    run.label = std::string("größe <") + name;
    run.date.replace(8, 2, day);
    store(std::string("nightly/") + name, run);
  }
  ASSERT_EQ(tailwave({"report", scratch / "nightly"}).status, 0);
  const std::vector<CsvRow> rows = read_csv(scratch / "out/history.csv");
  ASSERT_EQ(rows.size(), 18U);
  EXPECT_EQ(rows[0].at("label") + rows[6].at("label") + rows[12].at("label"),
            "größe <bgröße <cgröße <a");
  EXPECT_EQ(rows[3].at("median_us") + ' ' + rows[3].at("speedup"), "500 1.6");
  EXPECT_THAT(read_file(scratch / "out/plots/trend-3.svg"), HasSubstr("größe &lt;c"));
}

TEST_F(StoredRuns, AnAnalysisCanBeCompared) {
  for (const char* name : {"base", "new"}) {
    ASSERT_EQ(
        run_tailwave({"analyze", data + "causes/healthy.sqlite", "-o", scratch / name}).status, 0);
  }
  EXPECT_NE(compare("base", "new").status, 1);
  const CsvRow row = only_row(read_csv(scratch / "out/comparison.csv"), {{"metric", "busy_us"}});
  EXPECT_NEAR(number(row, "base") * 1e3,
              number(read_csv(scratch / "base/devices.csv").at(0), "busy_ns"), 1);
  EXPECT_EQ(row.at("status"), "same");
}

TEST_F(StoredRuns, EveryFormatVersionKeepsOpening) {
  for (int version = 1; version <= run_format_version; ++version) {
    const std::string path = data + "runs/version-" + std::to_string(version) + ".json.gz";
    ASSERT_EQ(tailwave({"report", path}).status, 0) << path;
    const CsvRow row = only_row(read_csv(scratch / "out/results.csv"),
                                {{"waves", "1.1"}, {"launch", "gated"}, {"streams", "4"}});
    EXPECT_NEAR(number(row, "speedup"), 1.6, 0.01);
    EXPECT_EQ(tailwave({"compare", path, scratch / "out"}).status, 0);
  }
}

TEST(RunsInAFolder, AreChosenByContentAndTheRestIsListed) {
  const Scratch scratch;
  const std::string runs = TAILWAVE_SOURCE_DIR "/tests/data/comparisons/identical/";
  write_file(scratch / "base/A.JSON", run_program({"gzip", "-dc", runs + "a-1.json.gz"}).out);
  write_file(scratch / "base/b.gz", read_file(runs + "a-2.json.gz"));
  write_file(scratch / "base/config.json", R"({"layers": 12})");
  const Outcome outcome =
      run_tailwave({"compare", scratch / "base", runs + "a-3.json.gz", "-o", scratch / "out"});
  EXPECT_THAT(outcome.out, HasSubstr("Base: 2 runs"));
  EXPECT_THAT(outcome.err, HasSubstr("Passed over config.json: no run."));
}

}  // namespace
}  // namespace tailwave::testing
