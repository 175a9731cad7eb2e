#include "support/replay_test.hpp"

namespace tailwave::testing {
namespace {

using ::testing::HasSubstr;
using ::testing::StartsWith;

class Independent : public Replay, public ::testing::WithParamInterface<Case> {};

TEST_P(Independent, GainsFromStreams) {
  const Outcome outcome = replay({"hotspots", GetParam().name});
  ASSERT_EQ(outcome.status, 0) << outcome.out << outcome.err;
  EXPECT_THAT(verdict().at("verdict"), StartsWith("streams")) << outcome.out;
  EXPECT_THAT(report(), HasSubstr(GetParam().expected));
}

INSTANTIATE_TEST_SUITE_P(
    Replay, Independent,
    ::testing::Values(Case{"scratch", "each stream needs its own: 16.4 kB"},
                      Case{"pool", "such as scratch"}, Case{"copies", "in upload (hotspots.cu"},
                      Case{"attributes", independent}, Case{"padding", independent},
                      Case{"managed", independent}, Case{"table", independent},
                      Case{"atomics", "'s add_up (hotspots.cu:"}, Case{"varying", "shapes vary"},
                      Case{"children", "child ranges with most of its work: \"half\""},
                      Case{"pauses", "without the pauses"}));

TEST_F(Replay, KeepsAReadBackAndSaysWhatItCosts) {
  ASSERT_EQ(replay({"hotspots", "read-back"}).status, 0);
  EXPECT_THAT(verdict().at("verdict"), Not(StartsWith("streams")));
  EXPECT_THAT(verdict().at("reason"), HasSubstr("waits for data in cuMemcpyDtoH"));
  EXPECT_LT(hotspot().findings->without_waits_ns, as_written_us() * 1000 / 2);
}

TEST_F(Replay, RefusesByNameAndSourceLine) {
  const Outcome outcome = replay({"hotspots", "stream-value"});
  EXPECT_EQ(outcome.status, 3);
  EXPECT_THAT(outcome.err, ::testing::ContainsRegex("hotspots.cu:[0-9]+: .*cuStreamWriteValue32"));
  EXPECT_FALSE(std::filesystem::exists(scratch / "out"));
}

TEST_F(Replay, EndsAHang) {
  const Outcome outcome = replay({"hotspots", "hang"}, {"--range", "task", "--timeout", "2s"});
  EXPECT_EQ(outcome.status, 3);
  EXPECT_THAT(outcome.err, HasSubstr("time-out"));
}

TEST_F(Replay, FindsTheProgramsOwnTimeHoweverLongItRuns) {
  for (const auto& [passes, source] :
       {std::pair("100", "31 uncaptured passes"), {"4", "The capture begins with instance 5"}}) {
    const Outcome outcome = replay({"hotspots", "plain", passes});
    ASSERT_EQ(outcome.status, 0) << outcome.err;
    EXPECT_NEAR(as_written_us(), 420, 60) << passes;
    EXPECT_THAT(report(), HasSubstr(source));
  }
}

TEST_F(Replay, GivesNoSpeedUpOverAProgramThatRunsOnce) {
  ASSERT_EQ(replay({"hotspots", "plain", "1"}).status, 0);
  EXPECT_THAT(report(), HasSubstr("the program's own time is unknown"));
  EXPECT_THAT(read_file(scratch / "out/results.csv"), ::testing::Not(HasSubstr(",as-written,")));
  EXPECT_THAT(verdict().at("verdict"), HasSubstr("streams"));
}

TEST_F(Replay, HasItsCaptureWhateverTheProgramDoesNext) {
  for (const char* then : {"reset", "work"}) {
    const Outcome outcome =
        replay({"hotspots", "plain", "2", then}, {"--range", "task", "--timeout", "4s"});
    ASSERT_EQ(outcome.status, 0) << then << outcome.err;
    EXPECT_THAT(verdict().at("verdict"), StartsWith("streams")) << then << outcome.out;
  }
}

TEST_F(Replay, MeasuresASavedCaptureWithoutTheProgram) {
  ASSERT_EQ(
      replay({"hotspots", "scratch"}, {"--range", "task", "--save", scratch / "a.twc"}).status, 0);
  const double speedup = number(verdict(), "speedup_vs_serial_live");
  ASSERT_EQ(tailwave({"replay", scratch / "a.twc", "--streams", "4"}).status, 0);
  EXPECT_NEAR(number(verdict(), "speedup_vs_serial_live"), speedup, 0.1 * speedup);
}

TEST_F(Replay, CallsNothingIndependentWithoutTheSanitizerLibrary) {
  namespace fs = std::filesystem;
  const fs::path root = fs::path(built_program("tailwave")).parent_path().parent_path();
  fs::create_directories(scratch / "lib");
  fs::create_directories(scratch / "bin");
  fs::copy(root / "lib/tailwave", scratch / "lib/tailwave");
  fs::copy(root / "bin/tailwave", scratch / "bin");
  fs::remove(scratch / "lib/tailwave/libsanitizer-public.so");
  run_program({scratch / "bin/tailwave", "replay", "--range", "task", "--max-time", "50ms", "-o",
               scratch / "out", "--", built_program("hotspots"), "plain"});
  EXPECT_EQ(verdict().at("verdict"), "inconclusive");
  EXPECT_THAT(verdict().at("reason"), HasSubstr("libsanitizer-public.so"));
}

TEST_F(Replay, CapturesAPyTorchModel) {
  if (!has_python_modules({"torch"})) {
    GTEST_SKIP() << "no PyTorch";
  }
  const Outcome outcome = tailwave({"replay", "--range", "branch", "--max-time", "0.2", "--",
                                    "python3", built_program("four_branches.py")});
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_EQ(verdict().at("verdict"), "streams+graph") << outcome.out;
}

TEST_F(Replay, TakesKernelsForTasks) {
  for (const char* passes : {"60", "1"}) {
    const Outcome outcome = replay({"hotspots", "plain", passes}, {"--kernel", "^step"});
    ASSERT_EQ(outcome.status, 0) << outcome.err;
    EXPECT_EQ(hotspot().tasks.at(3).name, "step");
    EXPECT_GT(number(verdict(), "speedup_vs_serial_live"), 3);
  }
}

TEST_F(Replay, TestsTheCopiesOfOneInstanceAgainstEachOther) {
  const Words multiply = {"--range", "task", "--multiply", "--tasks", "8"};
  ASSERT_EQ(replay({"hotspots", "plain"}, multiply).status, 0);
  EXPECT_NEAR(as_written_us(), 880, 80);
  EXPECT_GT(number(verdict(), "speedup_vs_serial_live"), 3);
  EXPECT_THAT(verdict().at("reason"), HasSubstr("other instances were not tested"));
  ASSERT_EQ(replay({"dependences", "accumulate"}, multiply).status, 0);
  EXPECT_EQ(verdict().at("verdict"), "dependent");
}

TEST_F(Replay, SaysWhatOccurredInstead) {
  EXPECT_THAT(replay({"hotspots", "children"}, {"--range", "tusk"}).err,
              HasSubstr(R"(Its ranges were "half", "task")"));
  EXPECT_THAT(replay({"hotspots", "plain", "1"}, {"--range", "task", "--tasks", "6"}).err,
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
