#include "sweep/shard.hpp"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "formats/run/run_json.hpp"
#include "process/child.hpp"
#include "store/journal.hpp"
#include "support/made_up_run.hpp"
#include "support/mpi.hpp"
#include "sweep/jobs.hpp"

namespace tailwave::testing {
namespace {

namespace fs = std::filesystem;
using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using Words = std::vector<std::string>;

/// A sweep of five sorts. A shard that is already measured can be resumed without a GPU.
class Shards : public ::testing::Test {
 protected:
  tailwave::Run measured(int number, int count) const {
    const std::vector<Job> jobs = make_jobs({&builtin_workload("sort"), 1}, Words{"n=1:5"}, {}, {});
    tailwave::Run run = made_up_run();
    run.id = fmt::format("shard-{}", number);
    run.command = "the first command";
    run.part = Part{sweep_identity(jobs), number, count};
    const Experiment times = run.experiments[0];
    run.experiments.clear();
    for (const Job& job : jobs_of({number, count}, jobs)) {
      run.experiments.emplace_back(times).arguments = job.experiment.arguments;
    }
    return run;
  }

  void store(const std::string& name, const tailwave::Run& run) const {
    write_file(scratch / (name + "/run.json"), to_json(run));
  }

  /// As a sweep leaves it that is killed after its last experiment.
  void store_journal(const std::string& name, const tailwave::Run& run) const {
    fs::create_directories(scratch / name);
    Journal journal(scratch / name);
    for (std::size_t i = 0; i < run.experiments.size(); ++i) {
      journal.add(run, i);
    }
  }

  Words sweep(Words before, const Words& options) const {
    before.insert(before.end(),
                  {built_program("tailwave"), "run", "sort", "-p", "n=1:5", "-o", scratch / "out"});
    before.insert(before.end(), options.begin(), options.end());
    return before;
  }

  Outcome merge() const {
    return run_tailwave({"report", scratch / "out", "-o", scratch / "all", "--force"});
  }

  std::string sizes_in(const std::string& name) const {
    std::string sizes;
    for (const Experiment& experiment : read_run(scratch / name).experiments) {
      sizes += experiment.arguments.text("n");
    }
    return sizes;
  }

  Scratch scratch;
};

TEST_F(Shards, AreMergedInTheSweepsOrderWithGapsAndDoublesNamed) {
  store("out/a", measured(1, 3));
  store("out/c", measured(3, 3));
  store("out/c-again", measured(3, 3));
  EXPECT_THAT(merge().out,
              AllOf(HasSubstr("shard 2/3 is missing"), HasSubstr("Shard 3/3 is doubled")));
  EXPECT_EQ(sizes_in("all"), "134");
  store("out/b", measured(2, 3));
  EXPECT_EQ(merge().status, 0);
  EXPECT_EQ(sizes_in("all"), "12345");
  EXPECT_EQ(read_run(scratch / "all").stopped, "");

  tailwave::Run other = measured(2, 3);
  other.environment.device.name = "NVIDIA A100";
  store("out/b", other);
  EXPECT_THAT(merge().err, HasSubstr("cannot be merged"));
}

TEST_F(Shards, OfSeveralNightsAreSeveralRuns) {
  for (const char* night : {"out/monday/", "out/tuesday/"}) {
    store(night + std::string("1"), measured(1, 2));
    store(night + std::string("2"), measured(2, 2));
  }
  EXPECT_THAT(merge().out, HasSubstr("2 runs"));
}

TEST_F(Shards, FollowTheRanksOfOpenMpi) {
  if (!has_open_mpi()) {
    GTEST_SKIP() << "no Open MPI";
  }
  for (int number = 1; number <= 5; ++number) {
    store_journal(fmt::format("out/shard-{}-of-6", number), measured(number, 6));
  }
  const Outcome outcome = run_program(sweep(under_mpirun(6, {}), {"--shard", "auto", "--resume"}));
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_THAT(outcome.out, HasSubstr("Shard 6 of 6 has nothing to measure"));
  EXPECT_EQ(sizes_in("out/shard-4-of-6"), "4");
  EXPECT_THAT(merge().out, ::testing::Not(HasSubstr("missing")));
  EXPECT_EQ(sizes_in("all"), "12345");
  EXPECT_THAT(run_program(sweep(under_mpirun(2, {}), {"--shard", "auto"})).err,
              HasSubstr("another number of shards"));
}

TEST_F(Shards, FollowASlurmArrayOfSteps) {
  store_journal("out/shard-4-of-4", measured(4, 4));
  Words slurm = {"env",
                 "SLURM_ARRAY_TASK_ID=11",
                 "SLURM_ARRAY_TASK_MIN=10",
                 "SLURM_ARRAY_TASK_MAX=11",
                 "SLURM_ARRAY_TASK_COUNT=2",
                 "SLURM_PROCID=1",
                 "SLURM_STEP_NUM_TASKS=2"};
  EXPECT_EQ(run_program(sweep(slurm, {"--shard", "auto", "--resume"})).status, 0);
  EXPECT_EQ(sizes_in("out/shard-4-of-4"), "4");
  slurm.emplace_back("SLURM_ARRAY_TASK_MAX=17");
  EXPECT_THAT(run_program(sweep(slurm, {"--shard", "auto"})).err, HasSubstr("not one range"));
}

TEST_F(Shards, ThatDoNotExistAreRefused) {
  for (const char* shard : {"0/4", "5/4", "2", "1/x", "1/2/3", "auto"}) {
    const Outcome outcome = run_program(sweep({}, {"--shard", shard}));
    EXPECT_EQ(outcome.status, 2) << shard;
    EXPECT_THAT(outcome.err, HasSubstr("I/N"));
  }
}

TEST_F(Shards, ResumeKeepsAllButATornLine) {
  store_journal("out", measured(1, 1));
  const std::string path = scratch / "out/.tailwave-journal";
  fs::resize_file(path, fs::file_size(path) - 100);
  EXPECT_THAT(run_program(sweep({}, {})).err, HasSubstr("--resume"));
  EXPECT_THAT(run_program(sweep({}, {"--resume", "--tasks", "2"})).err,
              HasSubstr("the first command"));
  EXPECT_THAT(run_program(sweep({"env", "CUDA_VISIBLE_DEVICES="}, {"--resume"})).err,
              HasSubstr("no GPU"));

  Journal journal(scratch / "out");
  EXPECT_EQ(journal.resume().at(0).experiments.size(), 4U);
  journal.add(measured(1, 1), 4);
  EXPECT_EQ(run_program(sweep({}, {"--resume"})).status, 0);
  EXPECT_EQ(read_run(scratch / "out"), measured(1, 1));
  EXPECT_FALSE(fs::exists(path));
  EXPECT_EQ(run_program(sweep({}, {"--resume"})).status, 0);
}

TEST(SweepIdentity, IsTheSameInEveryReleaseAndFollowsEachOption) {
  const auto identity = [](const PlanOptions& options, const char* sizes = "n=1") {
    return sweep_identity(make_jobs({&builtin_workload("sort"), 1}, Words{sizes}, options, {}));
  };
  // The CRC-32 of "sort n=1;type=u32 0 4 warm 1 0.01 1.5 true,live 1 depth none equal\n".
  EXPECT_EQ(identity({.streams = {"1"}, .launches = {"live"}}), "config-6248bcdc");
  EXPECT_EQ(identity({.label = "other"}), identity({}));
  EXPECT_NE(identity({}, "n=2"), identity({}));
  for (const PlanOptions& options : {PlanOptions{.tasks = {"2"}},
                                     {.streams = {"3"}},
                                     {.launches = {"live"}},
                                     {.orders = {"breadth"}},
                                     {.priorities = {"rising"}},
                                     {.caches = {"flushed"}},
                                     {.iterations = {"2"}},
                                     {.precision = "2%"},
                                     {.max_time = "1s"},
                                     {.remedy = true},
                                     {.no_trace = true}}) {
    EXPECT_NE(identity(options), identity({}));
  }
}

TEST_F(Shards, OfRelease020AreResumedByTheirExperiments) {
  // The default suite, as 0.2.0 measured it.
  tailwave::Run run = read_run(TAILWAVE_SOURCE_DIR "/reports/h100/run.json.gz");
  run.part = Part{"5d1c07e2"};
  const auto resume = [&](const char* cache) {
    return run_program({"env", "CUDA_VISIBLE_DEVICES=", built_program("tailwave"), "run",
                        "--resume", "-o", scratch / "out", "--cache", cache});
  };
  store_journal("out", run);
  EXPECT_THAT(resume("flushed").err, HasSubstr("the options that began"));
  EXPECT_EQ(resume("warm").status, 0);
  EXPECT_TRUE(read_run(scratch / "out") == run);

  run.experiments.resize(3);
  store_journal("out", run);
  EXPECT_THAT(resume("warm").err, HasSubstr("no GPU"));
  EXPECT_EQ(Journal(scratch / "out").resume().at(0).experiments.size(), 3U);
}

TEST_F(Shards, ResumeTracesOnlyWhatWasNotTried) {
  tailwave::Run run = measured(1, 1);
  Row& row = run.experiments[2].rows[0];
  row.records.reset();
  row.no_records.clear();
  row.untraced = true;
  store_journal("out", run);
  EXPECT_THAT(read_file(scratch / "out/.tailwave-journal"), HasSubstr("it was not traced"));
  EXPECT_THAT(run_program(sweep({"env", "CUDA_VISIBLE_DEVICES="}, {"--resume"})).err,
              HasSubstr("no GPU"));
}

TEST_F(Shards, AMeasuringProcessDoesNotKeepTheFolderLocked) {
  auto folder = std::make_unique<OutputFolder>(OutputOptions{.folder = scratch / "out"});
  Child child([](const Child::Send& send) {
    send({});
    pause();
  });
  ASSERT_TRUE(child.next());
  write_file(scratch / "out/kept", "");
  folder.reset();
  EXPECT_NO_THROW(OutputFolder({.folder = scratch / "out", .force = true}));
}

TEST_F(Shards, RepeatsGetAFolderEach) {
  tailwave::Run run = measured(1, 1);
  store("out/repeat-1", run);
  run.part->repeat = 2;
  store("out/repeat-2", run);
  EXPECT_EQ(run_program(sweep({}, {"--resume"})).status, 2);
  EXPECT_EQ(run_program(sweep({}, {"--resume", "--repeat", "2"})).status, 0);
  EXPECT_THAT(Words({sizes_in("out/repeat-1"), sizes_in("out/repeat-2")}),
              ElementsAre("12345", "12345"));
  EXPECT_TRUE(fs::exists(scratch / "out/history.csv"));
}

}  // namespace
}  // namespace tailwave::testing
