#include <gmock/gmock.h>

#include "formats/run/run_json.hpp"
#include "support/gpu.hpp"
#include "support/made_up_run.hpp"
#include "sweep/jobs.hpp"
#include "workloads/builtin.hpp"

namespace tailwave::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using Words = std::vector<std::string>;

std::vector<Experiment> planned(const std::string& workload, const Words& parameters,
                                const PlanOptions& options = {}) {
  std::vector<Experiment> experiments;
  for (const Job& job : make_jobs({&builtin_workload(workload), 1}, parameters, options, {})) {
    experiments.push_back(job.experiment);
  }
  return experiments;
}

TEST(Sweep, CoversEveryCombinationOnce) {
  Words points;
  for (const Experiment& each : planned("sort", {"type=u32, u64", "n=1e6,1M,2^10"})) {
    points.push_back(each.arguments.joined());
  }
  EXPECT_THAT(points, ElementsAre("n=1000000;type=u32", "n=1000000;type=u64", "n=1024;type=u32",
                                  "n=1024;type=u64"));
}

TEST(Sweep, TakesItsTasksFromTheSizes) {
  const Experiment experiment = planned("sort", {"sizes=1M/2M/5M"}).at(0);
  EXPECT_EQ(experiment.arguments.joined(), "sizes=1000000/2000000/5000000;type=u32");
  EXPECT_EQ(experiment.plan.tasks, 3);
}

TEST(Sweep, AlwaysHasOneSerialBaseline) {
  EXPECT_THAT(planned("spin", {}, {.streams = {"4"}, .launches = {"gated"}, .orders = {"breadth"}})
                  .at(0)
                  .plan.schedules,
              ElementsAre(Schedule{Launch::gated}, Schedule{Launch::gated, 4, Order::breadth}));
}

TEST(Sweep, OfTheDefaultSuiteHoldsEveryWorkload) {
  const std::vector<Job> jobs = make_jobs({}, {}, {}, {});
  for (const WorkloadInfo& workload : builtin_workloads()) {
    EXPECT_GT(std::ranges::count(jobs, &workload, &Job::workload), 0) << workload.name;
    EXPECT_THAT(run_tailwave({"list"}).out, HasSubstr(workload.name + ": "));
  }
}

TEST(RunUsage, IsRefusedBeforeAnyWorkWithTheChoicesOrTheLimit) {
  const std::vector<std::pair<Words, std::string>> cases = {
      {{"quicksort"}, "spin, fma, triad"},
      {{"sort", "-p", "size=1"}, "n, sizes, type"},
      {{"sort", "-p", "type=i8"}, "one of u32, u64"},
      {{"sort", "-p", "n=0"}, "from 1 to"},
      {{"sort", "-p", "n=-5"}, "from 1 to"},
      {{"sort", "-p", "n=1.5"}, "whole number"},
      {{"sort", "-p", "n=1e30"}, "from 1 to"},
      {{"sort", "-p", "n=10,000"}, "thousands separators"},
      {{"sort", "-p", "n="}, "not a number"},
      {{"sort", "-p", "n"}, "name=values"},
      {{"sort", "-p", "n=1", "-p", "sizes=1/2"}, "not both"},
      {{"sort", "-p", "sizes=1/2/3", "--tasks", "2"}, "at least 3 tasks"},
      {{"-p", "n=1"}, "needs a workload"},
      {{"spin", "-p", "block=2048"}, "1 to 1024"},
      {{"spin", "-p", "us=1:9000", "-p", "block=1:1024"}, "over 100000 rows"},
      {{"spin", "--streams", "129"}, "1 to 128"},
      {{"spin", "--tasks", "0"}, "--tasks"},
      {{"spin", "--launch", "eager"}, "live, gated, graph"},
      {{"spin", "--connections", "64"}, "1 to 32"},
      {{"spin", "--precision", "0%"}, "--precision"},
      {{"spin", "--min-gain", "0.05"}, "% sign"},
      {{"spin", "--device", "-1"}, "--device"},
  };
  for (auto [words, message] : cases) {
    const Scratch scratch;
    words.insert(words.begin(), {"run", "-o", scratch / "out"});
    const Outcome outcome = run_tailwave(words);
    EXPECT_EQ(outcome.status, 2) << message;
    EXPECT_THAT(outcome.err, HasSubstr(message));
    EXPECT_FALSE(std::filesystem::exists(scratch / "out"));
  }
}

TEST(RunUsage, SaysWhatToDoWithoutAGpu) {
  const Scratch scratch;
  const Outcome outcome = run_program(
      {"env", "CUDA_VISIBLE_DEVICES=", built_program("tailwave"), "run", "-o", scratch / "out"});
  EXPECT_EQ(outcome.status, 3);
  EXPECT_THAT(outcome.err, HasSubstr("no GPU"));
  EXPECT_FALSE(std::filesystem::exists(scratch / "out"));
}

TEST(RunUsage, ReadsAConfigFileAsEditorsSaveIt) {
  const Scratch scratch;
  const auto complaint = [&](const std::string& text) {
    write_file(scratch / "sweep.toml", text);
    const Outcome outcome = run_tailwave({"run", "--config", scratch / "sweep.toml"});
    EXPECT_EQ(outcome.status, 2) << text;
    return outcome.err;
  };
  // The limit in the complaint shows that the values before it were understood.
  const std::string sweep =
      "workload = \"sort\"\r\nparam = [\"n=1M,10M\", \"type=u64\"]\r\nstreams = [1, 999]\r\n";
  EXPECT_THAT(complaint("\uFEFF" + sweep), HasSubstr("999 is not"));
  EXPECT_THAT(complaint("[run]\n" + sweep), HasSubstr("999 is not"));
  EXPECT_THAT(complaint("stream = 4\n"), HasSubstr("unknown key 'run.stream'"));
}

TEST(ReportCommand, RendersAStoredRunAndNamesABadOne) {
  const Scratch scratch;
  write_file(scratch / "ä b/run.json", to_json(made_up_run()));
  const Outcome outcome = run_tailwave({"report", scratch / "ä b", "-o", scratch / "again"});
  EXPECT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_THAT(outcome.out, HasSubstr("Use 4 streams: 1.56x"));
  EXPECT_EQ(read_file(scratch / "again/run.json"), read_file(scratch / "ä b/run.json"));

  const Outcome refused = run_tailwave({"report", scratch / "again/results.csv"});
  EXPECT_EQ(refused.status, 2);
  EXPECT_THAT(refused.err, HasSubstr("Use " + scratch / "again/run.json"));
}

}  // namespace
}  // namespace tailwave::testing
