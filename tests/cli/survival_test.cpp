#include <fmt/format.h>
#include <gmock/gmock.h>
#include <unistd.h>

#include <csignal>
#include <future>
#include <map>

#include "formats/run/run_json.hpp"
#include "store/output_folder.hpp"
#include "support/made_up_run.hpp"
#include "support/program.hpp"

namespace tailwave::testing {
namespace {

namespace fs = std::filesystem;
using ::testing::AnyOf;
using ::testing::HasSubstr;
using Words = std::vector<std::string>;
using Files = std::map<std::string, std::string>;

/// What a user sees there.
Files files_in(const fs::path& folder) {
  Files files;
  for (const fs::path& path : fs::recursive_directory_iterator(folder)) {
    if (const std::string name = path.lexically_relative(folder);
        is_regular_file(path) && !name.starts_with('.')) {
      files[name] = read_file(path);
    }
  }
  return files;
}

/// The folder `out` holds an earlier result, which the run in `new.json` is to replace.
class Survival : public ::testing::Test {
 protected:
  void SetUp() override {
    tailwave::Run run = made_up_run();
    write_file(scratch / "old.json", to_json(run));
    run.id = "newer";
    run.experiments[0].workload = "scan";
    write_file(scratch / "new.json", to_json(run));
    ASSERT_EQ(render("new.json").status, 0);
    replaced = files_in(out);
    ASSERT_EQ(render("old.json").status, 0);
    earlier = files_in(out);
  }

  Outcome render(const char* run, Words before = {}) const {
    before.insert(before.end(),
                  {built_program("tailwave"), "report", scratch / run, "-o", out, "--force"});
    return run_program(before);
  }

  /// Replaces the result again and again, each time with the fault at a later system call.
  template <class Check>
  void at_each_call(const std::string& fault, Check check) const {
    if (run_program({"strace", "true"}).status != 0) {
      GTEST_SKIP() << "no strace";
    }
    int faults = 0;
    for (const char* call : {"/^rename", "/^unlink", "write", "writev"}) {
      for (int nth = 1;; ++nth, ++faults) {
        ASSERT_EQ(render("old.json").status, 0);
        ASSERT_EQ(files_in(out), earlier);
        // LeakSanitizer cannot work in a traced process.
        const Outcome outcome = render(
            "new.json", {"env", "ASAN_OPTIONS=detect_leaks=0", "strace", "-o", scratch / "log",
                         "-e", fmt::format("inject={}:{}:when={}", call, fault, nth)});
        if (outcome.status == 0) {
          break;
        }
        SCOPED_TRACE(fmt::format("at {} number {}", call, nth));
        check(outcome, files_in(out));
      }
    }
    EXPECT_GT(faults, 10);
  }

  /// Every file is whole, and a report stands only among its own files.
  void expect_nothing_torn(const Files& found) const {
    EXPECT_TRUE(found.contains("run.json"));
    for (const auto& [name, content] : found) {
      EXPECT_THAT(content, AnyOf(earlier.at(name), replaced.at(name))) << name;
    }
    EXPECT_TRUE(!found.contains("report.md") || found == earlier || found == replaced);
  }

  Scratch scratch;
  const std::string out = scratch / "résultats d'été $1";
  Files earlier;
  Files replaced;
};

TEST_F(Survival, OfAKillAtAnyMoment) {
  at_each_call("signal=KILL", [&](const Outcome& outcome, const Files& found) {
    EXPECT_EQ(outcome.status, 128 + SIGKILL);
    expect_nothing_torn(found);
  });
}

TEST_F(Survival, OfCtrlCAtAnyMoment) {
  at_each_call("signal=INT", [&](const Outcome& outcome, const Files& found) {
    EXPECT_EQ(outcome.status, 128 + SIGINT);
    EXPECT_TRUE(found == earlier || found == replaced);
  });
}

TEST_F(Survival, OfADiskThatFillsAtAnyMoment) {
  at_each_call("error=ENOSPC", [&](const Outcome& outcome, const Files& found) {
    EXPECT_EQ(outcome.status, 3);
    EXPECT_THAT(outcome.err, HasSubstr("No space left"));
    EXPECT_THAT(outcome.out, HasSubstr("Use 4 streams"));
    expect_nothing_torn(found);
  });
}

TEST_F(Survival, OfCtrlCBeforeAReplayHasTimes) {
  const Outcome outcome = run_tailwave({"replay", "--range", "task", "-o", out, "--force", "--",
                                        "sh", "-c", "kill -INT $PPID; sleep 60"});
  EXPECT_EQ(outcome.status, 128 + SIGINT);
  EXPECT_EQ(files_in(out), earlier);
}

TEST_F(Survival, OfAFileSizeLimit) {
  const Outcome outcome = render("new.json", {"prlimit", "--fsize=3000"});
  EXPECT_EQ(outcome.status, 3);
  EXPECT_THAT(outcome.err, HasSubstr("File too large"));
  EXPECT_EQ(files_in(out), earlier);
}

TEST_F(Survival, OfAReadOnlyFolder) {
  fs::permissions(out, fs::perms::owner_read | fs::perms::owner_exec);
  const Outcome outcome = render(
      "new.json", geteuid() == 0 ? Words{"setpriv", "--bounding-set=-dac_override"} : Words{});
  fs::permissions(out, fs::perms::owner_all);
  EXPECT_EQ(outcome.status, 2);
  EXPECT_THAT(outcome.err, HasSubstr("Permission denied"));
  EXPECT_EQ(files_in(out), earlier);
}

TEST_F(Survival, OfTwoCommandsInOneFolder) {
  for (int attempt = 0; attempt < 10; ++attempt) {
    auto other = std::async(std::launch::async, [&] { return render("old.json"); });
    for (const Outcome& outcome : {render("new.json"), other.get()}) {
      EXPECT_THAT(outcome.err, AnyOf("", HasSubstr("another tailwave is writing")));
    }
    EXPECT_THAT(files_in(out), AnyOf(earlier, replaced));
  }
}

TEST_F(Survival, OfALocaleWithADecimalComma) {
  if (run_program({"localedef", "-i", "de_DE", "-f", "UTF-8", scratch / "de"}).status != 0) {
    GTEST_SKIP() << "no locale sources";
  }
  const Words german = {"env", "LOCPATH=" + scratch / "", "LC_ALL=de"};
  ASSERT_EQ(run_program({german[0], german[1], german[2], "printf", "%.1f", "1"}).out, "1,0");
  ASSERT_EQ(render("new.json", german).status, 0);
  EXPECT_EQ(files_in(out), replaced);
}

TEST_F(Survival, OfInputsThatLieInTheOutputFolder) {
  run_tailwave({"compare", scratch / "old.json", out, "-o", out, "--force"});
  EXPECT_EQ(files_in(out).at("run.json"), earlier.at("run.json"));
  EXPECT_TRUE(files_in(out).contains("comparison.csv"));

  const Files repeats = {{"repeat-1/run.json", earlier.at("run.json")},
                         {"repeat-2/run.json", replaced.at("run.json")}};
  OutputFolder({.folder = scratch / "base"})
      .write({{"repeat-1/run.json", earlier.at("run.json")},
              {"repeat-2/run.json", replaced.at("run.json")}});
  ASSERT_EQ(run_tailwave({"report", scratch / "base", "-o", scratch / "base", "--force"}).status,
            0);
  EXPECT_THAT(files_in(scratch / "base"), ::testing::IsSupersetOf(repeats));
}

}  // namespace
}  // namespace tailwave::testing
