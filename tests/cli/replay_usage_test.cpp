#include <gmock/gmock.h>

#include <csignal>

#include "support/program.hpp"

namespace tailwave::testing {
namespace {

using ::testing::HasSubstr;
using Words = std::vector<std::string>;

class ReplayCommand : public ::testing::Test {
 protected:
  Outcome replay(Words words) const {
    words.insert(words.begin(), {"replay", "-o", scratch / "out"});
    const Outcome outcome = run_tailwave(words);
    EXPECT_FALSE(std::filesystem::exists(scratch / "out"));
    return outcome;
  }

  Scratch scratch;
};

TEST_F(ReplayCommand, RefusesBadUsageBeforeTheProgramStarts) {
  for (auto [words, message] : std::vector<std::pair<Words, std::string>>{
           {{}, "--range NAME or --kernel"},
           {{"--range", "a", "--kernel", "b"}, "either"},
           {{"--kernel", "("}, "not a regular expression"},
           {{"--range", "a", "--tasks", "2,4"}, "one value of --tasks"},
           {{"--range", "a", "--launch", "as-written"}, "live, gated, graph"},
           {{"--range", "a", "--skip", "-1"}, "--skip"}}) {
    words.insert(words.end(), {"--", "echo", "started"});
    const Outcome outcome = replay(words);
    EXPECT_EQ(outcome.status, 2);
    EXPECT_EQ(outcome.out, "");
    EXPECT_THAT(outcome.err, HasSubstr(message));
  }
}

// NVTX needs no GPU, so the library hears of the ranges even where CUDA fails to start.
TEST_F(ReplayCommand, ListsTheRangesThatDidOccur) {
  const Outcome outcome =
      replay({"--range", "tusk", "--", built_program("hotspots"), "children", "1"});
  EXPECT_EQ(outcome.status, 2);
  EXPECT_THAT(outcome.err, HasSubstr("the program will be stopped"));
  EXPECT_THAT(outcome.err, HasSubstr(R"("tusk" never occurred. Its ranges were "half", "task")"));
}

TEST_F(ReplayCommand, CountsInstancesThatAreTooFew) {
  EXPECT_THAT(
      replay({"--range", "task", "--skip", "8", "--", built_program("hotspots"), "plain", "1"}).err,
      HasSubstr("after 4 instances of the range \"task\", and one process needs 12"));
}

TEST_F(ReplayCommand, EndsAHangWithAllItsProcessesAndNoOthers) {
  const char* const script = R"(
    sleep 60 & echo $! >"$1/other"
    exec "$0" replay --range a --timeout 300ms -o "$1/out" -- sh -c '(setsid sleep 60 & echo $! >"$0/own"); sleep 60' "$1")";
  const Outcome outcome =
      run_program({"sh", "-c", script, built_program("tailwave"), scratch / ""});
  EXPECT_EQ(outcome.status, 3);
  EXPECT_THAT(outcome.err, HasSubstr("time-out"));
  EXPECT_NE(kill(std::stoi(read_file(scratch / "own")), 0), 0);
  EXPECT_EQ(kill(std::stoi(read_file(scratch / "other")), SIGKILL), 0);
}

TEST_F(ReplayCommand, LeavesNoProcessWithTheCaptureWhenItIsKilled) {
  const char* const script = R"sh(
    "$0" replay --range task -o "$1/out" -- sh -c '"$1" plain 1 work & echo $! >"$0/pid"; wait' "$1" "$2" &
    holds() { ls -l "/proc/$(cat "$1/pid")/fd/" | grep -q memfd:tailwave; }
    for _ in $(seq 200); do holds "$1" && echo held && break; sleep 0.05; done
    sleep 0.2
    kill -9 $!
    wait
    for _ in $(seq 200); do holds "$1" || exit 0; sleep 0.05; done
    kill -9 "$(cat "$1/pid")"
    exit 1)sh";
  const Outcome outcome = run_program(
      {"sh", "-c", script, built_program("tailwave"), scratch / "", built_program("hotspots")});
  EXPECT_EQ(outcome.out, "held\n");
  EXPECT_EQ(outcome.status, 0);
}

}  // namespace
}  // namespace tailwave::testing
