#include <fmt/format.h>

#include "base/text.hpp"
#include "formats/run/run_json.hpp"
#include "support/gpu.hpp"
#include "support/mpi.hpp"

namespace tailwave::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using Words = std::vector<std::string>;

class Sweeps : public GpuTest {
 protected:
  Words spin(const std::string& times, const Words& more) const {
    Words words = {built_program("tailwave"),
                   "run",
                   "spin",
                   "-p",
                   "us=" + times,
                   "-p",
                   "waves=0.25",
                   "--streams",
                   "4",
                   "--launch",
                   "gated",
                   "-o",
                   scratch / "out"};
    words.insert(words.end(), more.begin(), more.end());
    return words;
  }

  static Words times_of(const tailwave::Run& run) {
    Words times;
    for (const Experiment& experiment : run.experiments) {
      times.push_back(experiment.any(Status::ok) ? experiment.arguments.text("us") : "failed");
    }
    return times;
  }
};

TEST_F(Sweeps, RepeatMakesABaseline) {
  const Outcome outcome = run_program(spin("100", {"--repeat", "2", "--no-trace"}));
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_NE(read_run(scratch / "out/repeat-1").id, read_run(scratch / "out/repeat-2").id);
  EXPECT_EQ(csv("history.csv").size(), 4U);
  const Outcome gate =
      run_tailwave({"compare", scratch / "out", scratch / "out/repeat-2", "-o", scratch / "gate"});
  EXPECT_EQ(gate.status, 0) << gate.out;
  EXPECT_THAT(gate.out, HasSubstr("2 same"));
}

TEST_F(Sweeps, RanksOfOpenMpiShareASweep) {
  if (!has_open_mpi()) {
    GTEST_SKIP() << "no Open MPI";
  }
  const Outcome outcome =
      run_program(under_mpirun(2, spin("100,200,300", {"--shard", "auto", "--no-trace"})));
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_THAT(times_of(read_run(scratch / "out/shard-1-of-2")), ElementsAre("100", "300"));
  ASSERT_EQ(run_tailwave({"report", scratch / "out", "-o", scratch / "all"}).status, 0);
  EXPECT_THAT(times_of(read_run(scratch / "all")), ElementsAre("100", "200", "300"));
  // Ranks that share a GPU must not disturb each other: four quarter waves take the time of one.
  for (const CsvRow& row : read_csv(scratch / "all/results.csv")) {
    EXPECT_NEAR(number(row, "speedup"), number(row, "streams"), 0.3);
  }
}

TEST_F(Sweeps, ResumeFinishesASweepThatWasKilled) {
  const std::string times = "100,2000,2001";
  const std::string journal = scratch / "out/.tailwave-journal";
  run_program(
      {"timeout", "20", "sh", "-c",
       fmt::format(R"({} & until grep -qs '^1 .*}}$' "$0"; do sleep 0.01; done; kill -9 $!; wait)",
                   shell_words(spin(times, {}))),
       journal});
  ASSERT_FALSE(std::filesystem::exists(scratch / "out/run.json"));
  const std::string kept = read_file(journal);
  const tailwave::Run before = parse_run(kept.substr(2, kept.find('\n') - 2));

  const Outcome outcome = run_program(spin(times, {"--resume"}));
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  const tailwave::Run after = read_run(scratch / "out");
  EXPECT_THAT(times_of(after), ElementsAre("100", "2000", "2001"));
  EXPECT_EQ(after.id, before.id);
  EXPECT_EQ(after.experiments[0].rows[1].samples, before.experiments[0].rows[1].samples);
  EXPECT_TRUE(after.experiments[0].rows[1].records.has_value());
  EXPECT_FALSE(std::filesystem::exists(journal));
}

}  // namespace
}  // namespace tailwave::testing
