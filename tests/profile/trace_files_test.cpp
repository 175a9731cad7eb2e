#include <gmock/gmock.h>
#include <sqlite3.h>

#include "support/analysis.hpp"

namespace tailwave::testing {
namespace {

using namespace std::string_literals;
using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Not;

class TraceFiles : public ::testing::Test {
 protected:
  std::string file(const std::string& name, const std::string& content) const {
    write_file(folder / name, content);
    return folder / name;
  }

  std::string database(const std::string& name, const char* sql) const {
    sqlite3* handle = nullptr;
    sqlite3_open((folder / name).c_str(), &handle);
    sqlite3_exec(handle, sql, nullptr, nullptr, nullptr);
    sqlite3_close(handle);
    return folder / name;
  }

  static std::string gzipped(const std::string& path) {
    return run_program({"gzip", "-c", path}).out;
  }

  static std::string refusal(const std::string& path) {
    const Outcome outcome = Analysis({path}).outcome();
    EXPECT_EQ(outcome.status, 2) << path;
    return outcome.err;
  }

  Scratch folder;
  const std::string kineto = test_data("causes/event-chain.json.gz");
  const std::string nsys = test_data("causes/healthy.sqlite");
};

TEST_F(TraceFiles, AreChosenByContentAndTheRestIsListed) {
  file("A.JSON", run_program({"gzip", "-dc", kineto}).out);
  file("b.gz", read_file(kineto));
  file("c.sqlite3", read_file(nsys));
  file("c.nsys-rep", "NVIDIA Tegra Profiler Report");
  file("d", R"({"padding": ")" + std::string(300'000, 'x') + R"(", "traceEvents": []})");
  file("config.json", R"({"layers": 12})");
  file("notes.txt", R"(see "traceEvents")");
  file("rank9.json", "");
  file("more.zip", "PK\3\4");
  file("old/e.json.gz", read_file(kineto));
  database("cache.sqlite", "create table t (a)");
  const Analysis analysis({folder.path()});
  std::vector<std::string> read;
  for (const CsvRow& row : analysis.csv("devices")) {
    read.push_back(row.at("file") + ' ' + row.at("kernels"));
  }
  EXPECT_THAT(read, ElementsAre("A.JSON 4", "b.gz 4", "c.sqlite3 5", "d 0"));
  for (const std::string& text : {analysis.outcome().out, analysis.text("report.md")}) {
    EXPECT_THAT(text, AllOf(HasSubstr("Passed over config.json, notes.txt: no trace."),
                            HasSubstr("rank9.json: empty"), HasSubstr("more.zip: a zip archive"),
                            HasSubstr("old: a folder"), HasSubstr("cache.sqlite: SQLite, but"),
                            HasSubstr("c.nsys-rep: read from its export")));
  }
}

TEST_F(TraceFiles, ThatAreDamagedFailTheirFolder) {
  file("a.gz", read_file(kineto));
  for (const std::string& whole :
       {read_file(kineto), run_program({"gzip", "-dc", kineto}).out, gzipped(nsys)}) {
    for (const std::size_t size : {std::size_t{100}, whole.size() / 2}) {
      file("b", whole.substr(0, size));
      EXPECT_THAT(refusal(folder.path()), HasSubstr("truncated"));
    }
  }
}

TEST_F(TraceFiles, DoNotIncludeTheReportBesideThem) {
  file("a.gz", read_file(kineto));
  ASSERT_EQ(run_tailwave({"analyze", folder.path(), "-o", folder.path(), "--force"}).status, 0);
  EXPECT_THAT(Analysis({folder.path()}).text("report.md"), Not(HasSubstr("Passed over")));
}

TEST_F(TraceFiles, OfEveryFormatMayBeGzip) {
  for (const std::string& plain : {nsys, test_data("recordings/host-sync.twr")}) {
    const std::string name = std::filesystem::path(plain).filename();
    CsvRow row = Analysis({file(name + ".gz", gzipped(plain))}).csv("devices").at(0);
    row["file"] = name;
    EXPECT_EQ(row, Analysis({plain}).csv("devices").at(0));
  }
}

TEST_F(TraceFiles, OfOtherFormatsAreNamedWithAWayForward) {
  EXPECT_THAT(refusal(file("a", "PK\3\4\x14")), HasSubstr("a zip archive. Unpack it with unzip"));
  EXPECT_THAT(refusal(file("a", "\x28\xb5\x2f\xfd\x24")), HasSubstr("zstd -d"));
  EXPECT_THAT(refusal(file("a", "\xfd\x37zXZ\0"s)), HasSubstr("xz -d"));
  EXPECT_THAT(refusal(file("a", "BZh91AY")), HasSubstr("bzip2 -d"));
  run_program({"tar", "czf", folder / "a.tgz", "-C", folder.path(), "a"});
  EXPECT_THAT(refusal(folder / "a.tgz"), HasSubstr("tar xf"));
  EXPECT_THAT(refusal(file("a.ncu-rep", "NVR\0"s)),
              AllOf(HasSubstr("Nsight Compute"), HasSubstr("tailwave trace")));
  EXPECT_THAT(refusal(file("a.xplane.pb", "\n[\1")), HasSubstr(".trace.json.gz beside it"));
  EXPECT_THAT(refusal(database("a.nvvp", "create table StringTable (_id_, value)")),
              HasSubstr("from nvprof. Record the program with tailwave trace"));
}

}  // namespace
}  // namespace tailwave::testing
