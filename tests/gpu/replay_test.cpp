#include "formats/run/run_json.hpp"
#include "support/gpu.hpp"

namespace tailwave::testing {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;
using ::testing::StartsWith;
using Words = std::vector<std::string>;

class Replay : public GpuTest {
 protected:
  Outcome replay(const Words& program, Words options = {"--range", "task", "--skip", "8"}) {
    options.insert(options.begin(),
                   {"replay", "--streams", "4", "--max-time", "50ms", "--timeout", "4s"});
    options.insert(options.end(), {"--", built_program("hotspots")});
    options.insert(options.end(), program.begin(), program.end());
    return tailwave(options);
  }

  CsvRow verdict() const { return csv("verdicts.csv").at(0); }
  double as_written_us() const {
    return number(only_row(csv("results.csv"), {{"launch", "as-written"}}), "median_us");
  }
  Hotspot hotspot() const { return read_run(scratch / "out").experiments.at(0).hotspot.value(); }
};

struct Case {
  std::string name;
  std::string expected;  ///< In the report, or in the error.
};

std::ostream& operator<<(std::ostream& out, const Case& each) { return out << each.name; }

const std::string independent = "no task reads what an earlier one wrote";

class Independent : public Replay, public ::testing::WithParamInterface<Case> {};

TEST_P(Independent, GainsFromStreams) {
  const Outcome outcome = replay({GetParam().name});
  ASSERT_EQ(outcome.status, 0) << outcome.out << outcome.err;
  EXPECT_THAT(verdict().at("verdict"), StartsWith("streams")) << outcome.out;
  EXPECT_THAT(outcome.out, Not(HasSubstr("the program's result")));
  EXPECT_THAT(report(), HasSubstr(GetParam().expected));
}

INSTANTIATE_TEST_SUITE_P(
    Replay, Independent,
    ::testing::Values(Case{"plain", independent}, Case{"in-place", independent},
                      Case{"end-pointer", independent},
                      Case{"scratch", "such as scratch (16.4 kB)"}, Case{"pool", "such as scratch"},
                      Case{"copies", independent}, Case{"attributes", independent},
                      Case{"atomics", "not deterministic"}, Case{"sparse-writes", independent},
                      Case{"leftovers", independent}, Case{"padding", independent},
                      Case{"varying", "shapes vary"},
                      Case{"children", "child ranges with most of its work: \"half\""},
                      Case{"pauses", "without the pauses"}));

class Dependent : public Replay, public ::testing::WithParamInterface<Case> {};

TEST_P(Dependent, IsNamedInAWarmedUpLoop) {
  const Outcome outcome = replay({GetParam().name});
  ASSERT_EQ(outcome.status, 0) << outcome.out << outcome.err;
  EXPECT_EQ(verdict().at("verdict"), "dependent");
  EXPECT_THAT(verdict().at("reason"), HasSubstr(GetParam().expected));
}

INSTANTIATE_TEST_SUITE_P(
    Replay, Dependent,
    ::testing::Values(Case{"chain", ": task 2 (task) reads what task 1 (task) wrote; task 3"},
                      Case{"one-link", ": task 4 (task) reads what task 2 (task) wrote."},
                      Case{"faint-link", ": task 2 (task) reads what task 1 (task) wrote."},
                      Case{"scalar-chain", "task 2 (task) reads what task 1"},
                      Case{"accumulator", "task 2 (task) reads what task 1"},
                      Case{"quiet-flag", "task 2 (task) reads what task 1"},
                      Case{"variable", "__device__ variable"}));

TEST_F(Replay, RestoresACounterThatTheTaskDoesNotClearItself) {
  // One pass of CUB's sort: its blocks take tiles from a counter, and wait for the tile before.
  const Outcome outcome =
      tailwave({"replay", "--kernel", "Onesweep", "--max-time", "50ms", "--timeout", "4s", "--",
                built_program("four-sorts"), "1000000"});
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_EQ(verdict().at("verdict"), "dependent");
}

class Refused : public Replay, public ::testing::WithParamInterface<Case> {};

TEST_P(Refused, WithTheCauseAndNoReport) {
  const Outcome outcome = replay({GetParam().name}, {"--range", "task"});
  EXPECT_EQ(outcome.status, 3);
  EXPECT_THAT(outcome.err, HasSubstr(GetParam().expected));
  EXPECT_FALSE(std::filesystem::exists(scratch / "out"));
}

INSTANTIATE_TEST_SUITE_P(
    Replay, Refused,
    ::testing::Values(Case{"table", "Pointers held in device memory"},
                      Case{"read-back", "cuMemcpyDtoH, which is a host read-back"},
                      Case{"two-streams", "spans streams"}, Case{"managed", "managed memory"},
                      Case{"hang", "time-out"}));

TEST_F(Replay, SharesWhatNoTaskWrites) {
  ASSERT_EQ(replay({"weights"}).status, 0);
  EXPECT_EQ(hotspot().tasks.at(0).cloned_bytes, 2 << 20);
  EXPECT_THAT(verdict().at("reason"), Not(HasSubstr("scratch")));
}

TEST_F(Replay, FindsTheProgramsOwnTimeWhereverItsInstancesLie) {
  for (const auto& [passes, skip, source] : {std::tuple("60", "0", "uncaptured passes"),
                                             {"10", "36", "8 uncaptured passes"},
                                             {"1", "0", "worked out from the records"}}) {
    const Outcome outcome = replay({"plain", passes}, {"--range", "task", "--skip", skip});
    ASSERT_EQ(outcome.status, 0) << outcome.err;
    EXPECT_NEAR(as_written_us(), 420, 40) << passes;
    EXPECT_THAT(report(), HasSubstr(source));
  }
}

TEST_F(Replay, TakesOverWhateverTheProgramDoesNext) {
  for (const char* then : {"reset", "work", "sleep"}) {
    const Outcome outcome = replay({"plain", "2", then}, {"--range", "task"});
    ASSERT_EQ(outcome.status, 0) << then << outcome.err;
    EXPECT_THAT(verdict().at("verdict"), StartsWith("streams")) << then << outcome.out;
  }
}

TEST_F(Replay, CapturesAPyTorchModelFromItsFirstCall) {
  if (!has_python_modules({"torch"})) {
    GTEST_SKIP() << "no PyTorch";
  }
  const Outcome outcome = tailwave({"replay", "--range", "branch", "--max-time", "0.2", "--",
                                    "python3", built_program("four_branches.py")});
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_THAT(verdict().at("verdict"), HasSubstr("graph")) << outcome.out;
}

TEST_F(Replay, CallsAChainDependentOnItsFirstPassToo) {
  ASSERT_EQ(replay({"chain", "1"}, {"--range", "t*"}).status, 0);
  EXPECT_EQ(verdict().at("verdict"), "dependent");
}

TEST_F(Replay, TakesKernelsForTasks) {
  for (const char* passes : {"60", "1"}) {
    const Outcome outcome = replay({"plain", passes}, {"--kernel", "^step"});
    ASSERT_EQ(outcome.status, 0) << outcome.err;
    EXPECT_EQ(hotspot().tasks.at(3).name, "step");
    EXPECT_GT(number(verdict(), "speedup_vs_serial_live"), 3);
  }
}

TEST_F(Replay, MultipliesOneInstance) {
  const Outcome outcome = replay({"chain"}, {"--range", "task", "--multiply", "--tasks", "8"});
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_EQ(hotspot().tasks.size(), 1U);
  EXPECT_NEAR(as_written_us(), 880, 80);
  EXPECT_GT(number(verdict(), "speedup_vs_serial_live"), 3);
}

TEST_F(Replay, SaysWhatOccurredInstead) {
  EXPECT_THAT(replay({"children"}, {"--range", "tusk"}).err,
              HasSubstr(R"(Its ranges were "half", "task")"));
  EXPECT_THAT(replay({"plain", "1"}, {"--range", "task", "--tasks", "6"}).err,
              HasSubstr("after 4 instances"));
}

TEST_F(Replay, LetsOneProcessCapture) {
  const Outcome outcome =
      tailwave({"replay", "--range", "task", "--max-time", "50ms", "--timeout", "10s", "--", "sh",
                "-c", R"("$0" plain & "$0" plain; wait)", built_program("hotspots")});
  EXPECT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_EQ(csv("verdicts.csv").size(), 1U);
}

using WorkloadFile = GpuTest;

TEST_F(WorkloadFile, RunsLikeABuiltIn) {
  const Outcome outcome =
      tailwave({"run", built_program("my_hotspot.so"), "-p", "n=1M,4M", "--max-time", "50ms"});
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  const CsvRow row =
      only_row(csv("results.csv"), {{"n", "4000000"}, {"launch", "gated"}, {"streams", "4"}});
  EXPECT_EQ(row.at("workload"), "my_hotspot");
  EXPECT_NE(row.at("overlap_share"), "");
}

}  // namespace
}  // namespace tailwave::testing
