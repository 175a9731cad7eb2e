#include <gmock/gmock.h>

#include <csignal>

#include "support/csv_rows.hpp"
#include "support/mpi.hpp"
#include "support/program.hpp"

namespace tailwave::testing {
namespace {

namespace fs = std::filesystem;
using ::testing::HasSubstr;
using Words = std::vector<std::string>;

class TraceCommand : public ::testing::Test {
 protected:
  Outcome trace(const Words& program, Words before = {}, const Words& options = {}) const {
    before.insert(before.end(), {built_program("tailwave"), "trace", "-o", out});
    before.insert(before.end(), options.begin(), options.end());
    before.emplace_back("--");
    before.insert(before.end(), program.begin(), program.end());
    return run_program(before);
  }

  std::vector<CsvRow> analysed() const {
    const Outcome outcome = run_tailwave({"analyze", out, "-o", scratch / "again", "--force"});
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    return read_csv(scratch / "again/devices.csv");
  }

  Scratch scratch;
  const std::string out = scratch / "o ü";
  const std::string stand_in = built_program("stand-in");
};

TEST_F(TraceCommand, LeavesArgumentsStreamsAndStatusToTheProgram) {
  const Outcome outcome = trace({"sh", "-c", R"(cat; printf '%s|' "$@"; "$0" 3; exit 42)", stand_in,
                                 "--help", "", "-o", "a b", "--", "run", "[1,2]"},
                                {"sh", "-c", R"(printf in: | "$@")", "sh"});
  EXPECT_EQ(outcome.status, 42);
  EXPECT_EQ(outcome.out, "in:--help||-o|a b|--|run|[1,2]|");
  EXPECT_THAT(outcome.err, HasSubstr("report.md"));
  EXPECT_EQ(read_csv(out + "/devices.csv"), analysed());
}

TEST_F(TraceCommand, RelaysSignalsBothWays) {
  const Outcome handled =
      trace({"sh", "-c", "trap 'exit 9' TERM; kill -TERM $PPID; while :; do sleep 0.01; done"});
  EXPECT_EQ(handled.status, 9);
  EXPECT_EQ(trace({"sh", "-c", R"("$0" 3; kill -USR1 $$)", stand_in}).status, 128 + SIGUSR1);
  EXPECT_TRUE(fs::exists(out + "/report.md"));
}

TEST_F(TraceCommand, NeverLeavesAnEmptyReport) {
  const Outcome no_cuda = trace({"true"});
  EXPECT_EQ(no_cuda.status, 0);
  EXPECT_THAT(no_cuda.err, HasSubstr("never started CUDA"));
  EXPECT_FALSE(fs::exists(out));
  EXPECT_THAT(trace({stand_in, "0"}).err, HasSubstr("no kernels"));
  EXPECT_FALSE(fs::exists(out + "/report.md"));
}

TEST_F(TraceCommand, RefusesBeforeTheProgramStarts) {
  const auto refusal = [](const Outcome& outcome) {
    return outcome.status == 2 ? outcome.err : "";
  };
  EXPECT_THAT(refusal(trace({"./no-such-program"})), HasSubstr("not found"));
  EXPECT_THAT(refusal(trace({})), HasSubstr("after --"));
  EXPECT_THAT(refusal(trace({"true"}, {"env", "CUDA_INJECTION64_PATH=nsys.so"})),
              HasSubstr("another profiler"));
  EXPECT_THAT(refusal(trace({"true"}, {}, {"--delay", "soon"})), HasSubstr("not a time"));
  EXPECT_THAT(refusal(trace({"true"}, {}, {"--max-size", "1"})), HasSubstr("--max-size"));
}

TEST_F(TraceCommand, ReplacesARecordingOnlyWithAnother) {
  trace({stand_in, "3"});
  EXPECT_EQ(trace({stand_in, "5"}).status, 2);
  trace({"true"}, {}, {"--force"});
  EXPECT_EQ(only_row(analysed(), {}).at("kernels"), "3");
  trace({stand_in, "0"}, {}, {"--force"});
  EXPECT_EQ(only_row(analysed(), {{"streams", "1"}}).at("kernels"), "3");
  EXPECT_EQ(only_row(read_csv(out + "/devices.csv"), {}).at("kernels"), "3");
  trace({stand_in, "5"}, {}, {"--force"});
  EXPECT_EQ(only_row(analysed(), {}).at("kernels"), "5");
}

TEST_F(TraceCommand, StoresNoVariableButTheCudaSettings) {
  trace({stand_in, "3"}, {"env", "API_TOKEN=hunter2", "CUDA_DEVICE_MAX_CONNECTIONS=2"});
  EXPECT_THAT(read_file(out + "/report.md"), HasSubstr("CUDA_DEVICE_MAX_CONNECTIONS=2"));
  EXPECT_EQ(run_program({"grep", "-r", "hunter2", out}).status, 1);
}

TEST_F(TraceCommand, JoinsTheRanksOfOpenMpi) {
  if (!has_open_mpi()) {
    GTEST_SKIP() << "no Open MPI";
  }
  const Words mpirun = under_mpirun(3, {});
  const Words program = {"sh", "-c", R"("$0" $((10 + OMPI_COMM_WORLD_RANK)))", stand_in};
  const Outcome outcome = trace(program, mpirun);
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_THAT(outcome.err, HasSubstr("tailwave analyze"));
  EXPECT_EQ(only_row(analysed(), {{"rank", "2"}}).at("kernels"), "12");

  EXPECT_NE(trace(program, mpirun).status, 0);
  EXPECT_EQ(trace(program, mpirun, {"--force"}).status, 0);
  EXPECT_EQ(analysed().size(), 3U);
}

TEST_F(TraceCommand, JoinsTheRanksOfSrun) {
  const auto rank = [&](const std::string& id, const std::string& step) {
    return trace({stand_in, "3"}, {"env", "SLURM_JOB_ID=7", "SLURM_STEP_ID=" + step,
                                   "SLURM_STEP_NUM_TASKS=2", "SLURM_PROCID=" + id})
        .status;
  };
  EXPECT_EQ(rank("1", "0"), 0);
  EXPECT_EQ(rank("0", "0"), 0);
  EXPECT_EQ(rank("0", "1"), 2);
  EXPECT_EQ(analysed().size(), 2U);
}

TEST_F(TraceCommand, ReplacesARanksRecordingOnlyWithAnotherWhereJobsHaveOneName) {
  const Words rank = {"env", "RANK=1", "WORLD_SIZE=2"};
  trace({stand_in, "3"}, rank);
  trace({"false"}, rank, {"--force"});
  EXPECT_EQ(only_row(analysed(), {}).at("kernels"), "3");
  trace({stand_in, "5"}, rank, {"--force"});
  EXPECT_EQ(only_row(analysed(), {}).at("kernels"), "5");
}

TEST_F(TraceCommand, JoinsTheRanksThatMpirunStartsItselfAndThroughSrun) {
  const auto rank = [&](const std::string& id, Words slurm) {
    slurm.insert(slurm.begin(), {"env", "SLURM_JOB_ID=7", "PMIX_NAMESPACE=42",
                                 "OMPI_COMM_WORLD_SIZE=2", "OMPI_COMM_WORLD_RANK=" + id});
    return trace({stand_in, "3"}, slurm).status;
  };
  EXPECT_EQ(rank("1", {"SLURM_STEP_ID=0", "SLURM_STEP_NUM_TASKS=1", "SLURM_PROCID=0"}), 0);
  EXPECT_EQ(rank("0", {}), 0);
  EXPECT_EQ(analysed().size(), 2U);
}

TEST_F(TraceCommand, KeepsARecordingThatArrivesWhileItRuns) {
  const std::string other = out + "/0123abcd-rank0-node2-77.twr";
  for (const Words& options : {Words{}, Words{"--force"}}) {
    fs::remove_all(out);
    trace({"sh", "-c", R"("$0" 3; touch "$1")", stand_in, other}, {"env", "RANK=0", "WORLD_SIZE=2"},
          options);
    EXPECT_TRUE(fs::exists(other));
  }
}

TEST_F(TraceCommand, ReplacesEachRanksOwnRecordingAndNoneOfTheUsers) {
  const auto rank = [&](const std::string& id, const std::string& job, const char* kernels) {
    trace({stand_in, kernels}, {"env", "WORLD_SIZE=2", "RANK=" + id, "MASTER_PORT=" + job},
          {"--force"});
  };
  write_file(out + "/0123abcd-rank5-node-77.twr", "of an earlier, larger job");
  rank("0", "1", "3");
  rank("1", "2", "4");  // The two disagree on the job's name.
  rank("0", "3", "5");
  EXPECT_EQ(analysed().size(), 2U);
  EXPECT_EQ(only_row(analysed(), {{"rank", "0"}}).at("kernels"), "5");
  EXPECT_EQ(only_row(analysed(), {{"rank", "1"}}).at("kernels"), "4");

  write_file(out + "/before-my-change.twr", "mine");
  trace({stand_in, "6"}, {}, {"--force"});
  EXPECT_EQ(read_file(out + "/before-my-change.twr"), "mine");
}

// Format version 1: examples/causes.cu on an H100, and for event-wait a CUDA 12.9 build of it.
TEST_F(TraceCommand, ReadsStoredRecordingsAndNamesTheirCauses) {
  for (const std::string cause :
       {"connections", "default-stream", "event-wait", "host-sync", "lazy-loading"}) {
    ASSERT_EQ(
        run_tailwave({"analyze", TAILWAVE_SOURCE_DIR "/tests/data/recordings/" + cause + ".twr",
                      "--range", "hotspot", "-o", out, "--force"})
            .status,
        0);
    EXPECT_EQ(read_csv(out + "/findings.csv").at(0).at("cause"), cause);
    EXPECT_EQ(read_csv(out + "/kernels.csv").at(0).at("blocks_per_sm"),
              cause == "connections" ? "32" : "8");
  }
}

TEST(InjectedLibrary, ExportsOnlyItsEntryPoints) {
  const Outcome symbols = run_program({"nm", "--dynamic", "--defined-only", "--format=just-symbols",
                                       built_program("../lib/tailwave/libtailwave-trace.so")});
  EXPECT_EQ(symbols.out, "InitializeInjection\nInitializeInjectionNvtx2\n");
}

}  // namespace
}  // namespace tailwave::testing
