#include <unistd.h>

#include <csignal>

#include "analysis/verdict/verdict.hpp"
#include "support/gpu.hpp"
#include "sweep/measure.hpp"
#include "sweep/plan_options.hpp"
#include "tailwave/cuda.hpp"

namespace tailwave::testing {
namespace {

using ::testing::HasSubstr;
using Faults = GpuTest;

enum class Fault : std::uint8_t { none, lazy_on_streams, synchronizes, throws_when_gated, crashes };

/// Each task sets one byte of its own.
template <Fault Kind>
class Faulty : public Workload {
 public:
  explicit Faulty(const Setup& setup) : origin_(setup.stream), bytes_(setup.tasks) {}

  void enqueue(int task, int /*step*/, cudaStream_t stream) override {
    if (Kind == Fault::lazy_on_streams && stream != origin_) {
      return;
    }
    if (Kind == Fault::crashes) {
      std::raise(SIGSEGV);
    }
    // Only the gate keeps the first stream busy for a millisecond before the first task.
    if (Kind == Fault::throws_when_gated && task == 0 && usleep(1000) == 0 &&
        cudaStreamQuery(stream) == cudaErrorNotReady) {
      throw RunError("planted");
    }
    check(cudaMemsetAsync(bytes_.data() + task, 1, 1, stream));
    if (Kind == Fault::synchronizes) {
      check(cudaStreamSynchronize(stream));
    }
  }

  void spoil(cudaStream_t stream) override {
    check(cudaMemsetAsync(bytes_.data(), 0, bytes_.size(), stream));
  }

  Verification verify(cudaStream_t /*stream*/) override {
    std::string host(bytes_.size(), 0);
    check(cudaMemcpy(host.data(), bytes_.data(), host.size(), cudaMemcpyDeviceToHost));
    return host == std::string(host.size(), 1) ? Verification::equal : Verification::wrong;
  }

 private:
  cudaStream_t origin_;
  DeviceArray<char> bytes_;
};

template <Fault Kind>
std::unique_ptr<Workload> create(const Setup& setup) {
  return std::make_unique<Faulty<Kind>>(setup);
}

/// Measures the faulty workload, and then a sound one.
tailwave::Run measure_with(decltype(WorkloadInfo::create) make, const std::string& launches) {
  const WorkloadInfo faulty{.create = make};
  const WorkloadInfo sound{.create = create<Fault::none>};
  const Plan plan =
      make_plans({.streams = {"2"}, .launches = {launches}, .max_time = "1ms"}, 2).at(0);
  tailwave::Run run;
  measure_jobs(std::array{Job{&faulty, {.plan = plan}}, Job{&sound, {.plan = plan}}}, {}, run);
  EXPECT_TRUE(std::ranges::all_of(run.experiments.at(1).rows, &Row::ok));
  return run;
}

TEST_F(Faults, AWrongResultGetsNoVerdict) {
  const auto run = measure_with(create<Fault::lazy_on_streams>, "live");
  EXPECT_EQ(run.experiments[0].rows.at(0).status, Status::ok);
  EXPECT_EQ(run.experiments[0].rows.at(1).status, Status::wrong);
  EXPECT_EQ(judge(run.experiments[0], run.environment, 0.05).advice, Advice::none);
  EXPECT_TRUE(run_failed(run));
}

TEST_F(Faults, AHiddenSynchronizationNeitherHangsTheGateNorBreaksTheStreams) {
  const auto run = measure_with(create<Fault::synchronizes>, "live,gated,graph");
  const std::vector<Row>& rows = run.experiments[0].rows;
  EXPECT_TRUE(rows.at(1).ok());
  EXPECT_EQ(rows.at(1).no_records, "");
  EXPECT_THAT(rows.at(3).reason, HasSubstr("the gate timed out"));
  EXPECT_THAT(rows.at(5).reason, HasSubstr("cannot be captured"));
  EXPECT_FALSE(run_failed(run));
}

TEST_F(Faults, AnExceptionOpensTheGate) {
  EXPECT_EQ(
      measure_with(create<Fault::throws_when_gated>, "gated").experiments[0].rows.at(0).reason,
      "failed: planted");
}

TEST_F(Faults, ACrashCostsOnlyItsOwnRows) {
  const auto run = measure_with(create<Fault::crashes>, "live");
  EXPECT_THAT(run.experiments[0].rows.at(0).reason, HasSubstr("signal 11"));
  EXPECT_TRUE(run_failed(run));
}

TEST_F(Faults, AHangUnderTracingCostsOnlyItsOwnRecords) {
  const auto hangs_the_second_time = [](const tailwave::Setup& setup) {
    static int made = 0;
    sleep(made++ * 1000);
    return create<Fault::none>(setup);
  };
  const auto run = measure_with(hangs_the_second_time, "live");
  EXPECT_TRUE(run.experiments[0].rows.at(1).ok());
  EXPECT_EQ(run.experiments[0].rows.at(1).no_records, "tracing hung, and was stopped");
  EXPECT_TRUE(run.experiments[1].rows.at(1).records.has_value());
  EXPECT_FALSE(run_failed(run));
}

TEST_F(Faults, WhatCannotRunIsARowWithTheReason) {
  ASSERT_EQ(tailwave({"run", "thrust-sort", "chain", "-p", "n=500G,1k", "-p", "kernels=2000",
                      "--streams", "1", "--max-time", "1ms"})
                .status,
            0);
  const auto status = [&](const char* n, const char* launch) {
    return only_row(csv("results.csv"), {{"n", n}, {"launch", launch}}).at("status");
  };
  EXPECT_THAT(status("500000000000", "live"), HasSubstr("does not fit"));
  EXPECT_EQ(status("1000", "live"), "ok");
  EXPECT_THAT(status("1000", "graph"), HasSubstr("synchronizes"));
  EXPECT_THAT(status("", "gated"), HasSubstr("launch queue"));
  EXPECT_EQ(status("", "graph"), "ok");
}

TEST_F(Faults, LaunchBlockingIsInconclusive) {
  ASSERT_EQ(run_program({"env", "CUDA_LAUNCH_BLOCKING=1", built_program("tailwave"), "run", "spin",
                         "--max-time", "1ms", "-o", scratch / "out"})
                .status,
            0);
  EXPECT_EQ(csv("verdicts.csv").at(0).at("verdict"), "inconclusive");
  EXPECT_THAT(report(), HasSubstr("CUDA_LAUNCH_BLOCKING"));
}

TEST_F(Faults, ASecondProcessOnTheGpuIsInconclusive) {
  const char* const script = R"(
    "$0" run spin -p us=50000 --iterations 1000 --launch live --no-trace -o "$1/load" &
    sleep 2.5
    "$0" run spin -p waves=0.25 --max-time 0.1 -o "$1/out"
    kill $!; wait)";
  run_program({"sh", "-c", script, built_program("tailwave"), scratch / ""});
  EXPECT_THAT(csv("verdicts.csv").at(0).at("reason"), HasSubstr("other processes took"));
}

TEST_F(Faults, ALoadThatComesAndGoesNeverGivesAWrongVerdict) {
  const char* const script = R"(
    setsid "$0" run spin -p us=5000 --iterations 10000 --launch live --no-trace -o "$1/load" &
    load=$!
    sleep 2.5
    while kill -STOP -$load && sleep 0.05 && kill -CONT -$load; do sleep 0.6; done &
    "$0" run spin -p waves=0.25 -p us=100:111 --streams 4 --launch live --no-trace -o "$1/out"
    kill -9 -$load $!; wait)";
  run_program({"sh", "-c", script, built_program("tailwave"), scratch / ""});
  const std::vector<CsvRow> verdicts = csv("verdicts.csv");
  EXPECT_EQ(verdicts.size(), 12U);
  for (const CsvRow& row : verdicts) {
    EXPECT_TRUE(row.at("verdict") == "inconclusive" ||
                (row.at("verdict") == "streams" && number(row, "speedup_vs_serial_live") > 3))
        << row.at("reason");
  }
  EXPECT_THAT(report(), HasSubstr("other processes took"));
}

TEST_F(Faults, TooManyStepsAreRefusedAtOnce) {
  EXPECT_EQ(tailwave({"run", "chain", "-p", "kernels=100k", "--tasks", "101"}).status, 3);
  EXPECT_THAT(csv("results.csv").at(0).at("status"), HasSubstr("the limit is 10000000"));
}

TEST_F(Faults, CtrlCKeepsTheFinishedRows) {
  const Outcome outcome =
      run_program({"timeout", "--preserve-status", "-s", "INT", "3", built_program("tailwave"),
                   "run", "spin", "-p", "us=10,400000", "--tasks", "8", "-o", scratch / "out"});
  EXPECT_EQ(outcome.status, 128 + SIGINT);
  EXPECT_EQ(csv("verdicts.csv").size(), 1U);
  EXPECT_THAT(report(), HasSubstr("interrupted after timing 1 of 2"));
}

TEST_F(Faults, AMissingDeviceIsBadUsage) {
  const Outcome outcome = tailwave({"run", "spin", "--device", "999"});
  EXPECT_EQ(outcome.status, 2);
  EXPECT_THAT(outcome.err, HasSubstr("no device 999"));
}

}  // namespace
}  // namespace tailwave::testing
