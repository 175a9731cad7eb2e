#include <gmock/gmock.h>
#include <sqlite3.h>

#include "support/analysis.hpp"

namespace tailwave::testing {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;

/// A copy of a real export, with a change.
class Nsys : public ::testing::Test {
 protected:
  std::string changed(const char* sql) const {
    const std::string path = scratch / "odd #1?%.sqlite";
    write_file(path, read_file(test_data("causes/healthy.sqlite")));
    sqlite3* database = nullptr;
    sqlite3_open(path.c_str(), &database);
    EXPECT_EQ(sqlite3_exec(database, sql, nullptr, nullptr, nullptr), SQLITE_OK)
        << sqlite3_errmsg(database);
    sqlite3_close(database);
    return path;
  }

  /// Runs with only the scratch folder on the PATH.
  Outcome analyze_report() const {
    write_file(scratch / "my run.nsys-rep", "report");
    return run_program({"/usr/bin/env", "PATH=" + (scratch / ""), built_program("tailwave"),
                        "analyze", scratch / "my run.nsys-rep", "-o", scratch / "out"});
  }

  void install_nsys(const std::string& script) const {
    write_file(scratch / "nsys", "#!/bin/sh\n" + script);
    std::filesystem::permissions(scratch / "nsys", std::filesystem::perms::owner_all);
  }

  Scratch scratch;
};

TEST_F(Nsys, LeavesEmptyWhatMissingTablesWouldGive) {
  const Analysis analysis(
      {changed("drop table TARGET_INFO_GPU; drop table NVTX_EVENTS; drop table "
               "CUPTI_ACTIVITY_KIND_RUNTIME")});
  const CsvRow kernel = analysis.csv("kernels").at(0);
  EXPECT_EQ(kernel.at("launches"), "5");
  EXPECT_EQ(kernel.at("waves"), "");
  EXPECT_EQ(kernel.at("queue_ns"), "");
  EXPECT_THAT(analysis.text("report.md"), HasSubstr("no device properties"));
  EXPECT_THAT(analysis.text("report.md"), HasSubstr("No launch record for 5 of 5"));
}

TEST_F(Nsys, FindsPropertiesByOrdinalAndNotById) {
  const Analysis analysis(
      {changed("drop table TARGET_INFO_CUDA_DEVICE; update TARGET_INFO_GPU set id = 3")});
  EXPECT_EQ(analysis.csv("kernels").at(0).at("blocks_per_sm"), "32");
}

TEST_F(Nsys, TakesWavesFromTheSmsThatTheProcessHad) {
  const auto waves = [&](const char* change) {
    return number(Analysis({changed(change)}).csv("kernels").at(0), "waves");
  };
  const double whole = waves("");
  EXPECT_NEAR(waves("alter table TARGET_INFO_CUDA_DEVICE add numMultiprocessors default 33"),
              4 * whole, 0.01 * whole);
}

TEST_F(Nsys, BlamesPageFaultsOnlyOnTheGpuThatHadThem) {
  const auto first_cause = [&](const std::string& device) {
    const std::string sql =
        "create table CUDA_UM_GPU_PAGE_FAULT_EVENTS as select start, end, globalPid, " + device +
        " as deviceId from CUPTI_ACTIVITY_KIND_KERNEL";
    return Analysis({changed(sql.c_str()), "--range", "hotspot"})
        .csv("devices")
        .at(0)
        .at("first_cause");
  };
  EXPECT_EQ(first_cause("0"), "page-faults");
  EXPECT_EQ(first_cause("1"), "");
}

TEST_F(Nsys, KeepsApartTwoGpusThatBothProcessesCallZero) {
  const Analysis analysis({changed(
      "create table k as select * from CUPTI_ACTIVITY_KIND_KERNEL;"
      "update k set globalPid = 5 << 24; insert into CUPTI_ACTIVITY_KIND_KERNEL select * from k;"
      "insert into TARGET_INFO_CUDA_DEVICE (gpuId, cudaId, pid) values (1, 0, 5)")});
  EXPECT_EQ(only_row(analysis.csv("devices"), {{"device", "1"}}).at("peak_concurrency"), "4");
  // Its correlation ids are the first process's too, and must not find that one's calls.
  EXPECT_EQ(only_row(analysis.csv("kernels"), {{"device", "1"}}).at("queue_ns"), "");
}

TEST_F(Nsys, KeepsApartTwoGpusWithoutIds) {
  const std::string no_ids =
      "update TARGET_INFO_CUDA_DEVICE set gpuId = null;"
      "create table k as select * from CUPTI_ACTIVITY_KIND_KERNEL;";
  for (const char* second_gpu :
       {"update k set deviceId = 1;"
        "insert into TARGET_INFO_CUDA_DEVICE select null, 1, pid from TARGET_INFO_CUDA_DEVICE;",
        "update k set globalPid = 5 << 24; alter table TARGET_INFO_CUDA_DEVICE add uuid;"
        "update TARGET_INFO_CUDA_DEVICE set uuid = 'a'; update TARGET_INFO_GPU set uuid = 'a';"
        "insert into TARGET_INFO_CUDA_DEVICE values (null, 0, 5, 'b');"}) {
    const Analysis analysis({changed(
        (no_ids + second_gpu + "insert into CUPTI_ACTIVITY_KIND_KERNEL select * from k").c_str())});
    EXPECT_EQ(only_row(analysis.csv("devices"), {{"device", "1"}}).at("kernels"), "5");
    EXPECT_EQ(only_row(analysis.csv("kernels"), {{"device", "0"}}).at("blocks_per_sm"), "32");
  }
}

TEST_F(Nsys, ChangesNothingAndLeaksNoEnvironment) {
  const std::string path =
      changed("insert into StringIds values (9999, 'TOKEN=hunter2'); pragma journal_mode = wal");
  const std::string before = read_file(path);
  const Analysis analysis({path});
  EXPECT_EQ(read_file(path), before);
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(scratch / ""), {}), 1);
  for (const auto& entry : std::filesystem::directory_iterator(analysis.folder())) {
    EXPECT_THAT(read_file(entry.path()), Not(HasSubstr("hunter2")));
  }
}

TEST_F(Nsys, RefusesATruncatedOrForeignDatabase) {
  const std::string path = changed("drop table StringIds");
  EXPECT_THAT(Analysis({path}).outcome().err, HasSubstr("not an Nsight Systems export"));
  write_file(path, read_file(path).substr(0, 100'000));
  const Outcome outcome = Analysis({path}).outcome();
  EXPECT_EQ(outcome.status, 2);
  EXPECT_THAT(outcome.err, HasSubstr("at byte 100000: the SQLite file is truncated"));
}

TEST_F(Nsys, GivesTheExportCommandWithoutNsys) {
  const Outcome outcome = analyze_report();
  EXPECT_EQ(outcome.status, 2);
  EXPECT_THAT(outcome.err,
              HasSubstr("nsys export --type sqlite --output '" + (scratch / "my run.sqlite'")));
}

TEST_F(Nsys, ExportsAReportElsewhereThanBesideIt) {
  install_nsys("/bin/cp '" + test_data("causes/healthy.sqlite") + "' \"$5\"");
  EXPECT_EQ(analyze_report().status, 0);
  EXPECT_EQ(read_csv(scratch / "out/devices.csv").at(0).at("kernels"), "5");
  EXPECT_FALSE(std::filesystem::exists(scratch / "my run.sqlite"));
}

TEST_F(Nsys, PassesOnWhyAnExportFailed) {
  install_nsys("echo from a newer version >&2; exit 1");
  EXPECT_THAT(analyze_report().err, HasSubstr("from a newer version"));
}

}  // namespace
}  // namespace tailwave::testing
