#include <csignal>
#include <future>

#include "support/gpu.hpp"

namespace tailwave::testing {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;
using Words = std::vector<std::string>;

struct Traced {
  Outcome outcome;
  std::string report;
  std::vector<CsvRow> devices;
  std::vector<CsvRow> findings;

  double kernels() const { return devices.empty() ? -1 : number(devices.at(0), "kernels"); }
};

Traced trace(Words words) {
  const Scratch scratch;
  words.insert(words.begin(), {"trace", "-o", scratch / "out"});
  Traced traced{run_tailwave(words)};
  if (std::filesystem::exists(scratch / "out/report.md")) {
    traced.report = read_file(scratch / "out/report.md");
    traced.devices = read_csv(scratch / "out/devices.csv");
    traced.findings = read_csv(scratch / "out/findings.csv");
  }
  return traced;
}

class Tracing : public GpuTest {};

TEST_F(Tracing, NamesEachPlantedCause) {
  for (const std::string cause :
       {"one-stream", "default-stream", "host-sync", "allocation", "pageable-copy", "event-wait",
        "launch-bound", "gpu-full", "connections", "lazy-loading", "none"}) {
    const Traced traced = trace({"--range", "hotspot", "--", built_program("causes"), cause});
    EXPECT_EQ(traced.outcome.out, "no error\n");
    EXPECT_GT(traced.kernels(), 0) << traced.outcome.err;
    EXPECT_EQ(traced.findings.empty() ? "none" : traced.findings[0].at("cause"), cause);
  }
}

TEST_F(Tracing, NamesEachReportedCauseAndNotAfterItsFix) {
  for (const auto& [name, cause] : {std::pair("handed-over", "host-sync"),
                                    {"empty-kernel", "default-stream"},
                                    {"registered", "allocation"},
                                    {"counted", "pageable-copy"},
                                    {"staged", "allocation"},
                                    {"timed", "default-stream"},
                                    {"called-back", "host-function"},
                                    {"faulting", "page-faults"},
                                    {"cooperative", "exclusive"},
                                    {"pooled", "allocation"},
                                    {"long-queue", "queue-full"},
                                    {"blocking", "launch-blocking"}}) {
    Words words = {"--range", "hotspot", "--", built_program("stalls"), name};
    const auto first_cause = [&] {
      const Traced traced = trace(words);
      return traced.findings.empty() ? traced.report : traced.findings[0].at("cause");
    };
    EXPECT_EQ(first_cause(), cause) << name;
    words.emplace_back("fixed");
    EXPECT_NE(first_cause(), cause) << name;
  }
}

TEST_F(Tracing, RecordsOnlyTheRange) {
  ASSERT_EQ(tailwave({"trace", "--range", "hot*", "--", built_program("causes"), "none"}).status,
            0);
  ASSERT_EQ(run_tailwave({"analyze", scratch / "out", "-o", scratch / "again"}).status, 0);
  EXPECT_EQ(read_csv(scratch / "again/devices.csv").at(0).at("kernels"), "16");
}

TEST_F(Tracing, RecordsEachKernelOnceOnABusyGpu) {
  const Traced traced =
      trace({"--range", "opened before CUDA", "--", built_program("endings"), "return"});
  EXPECT_EQ(traced.kernels(), 400) << traced.outcome.err;
  EXPECT_THAT(traced.report, Not(HasSubstr("cut short")));
}

TEST_F(Tracing, GoesOnThroughALongKernelAndAPause) {
  const Traced traced = trace({"--", built_program("endings"), "slowly"});
  EXPECT_EQ(traced.kernels(), 2) << traced.outcome.err;
  EXPECT_THAT(traced.report, Not(HasSubstr("incomplete")));
}

TEST_F(Tracing, LosesUnderASecondToASuddenEnd) {
  for (const auto& [ending, status] :
       {std::pair("kill", 128 + SIGKILL), {"_exit", 7}, {"crash", 128 + SIGSEGV}}) {
    const Traced traced = trace({"--", built_program("endings"), ending});
    EXPECT_EQ(traced.outcome.status, status);
    EXPECT_GT(traced.kernels(), std::stod(traced.outcome.out) - 200) << traced.outcome.err;
    EXPECT_THAT(traced.report, HasSubstr("cut short"));
  }
}

TEST_F(Tracing, StopsAtItsLimitsWhileTheProgramGoesOn) {
  const std::string program = built_program("launches");
  const Traced small = trace({"--max-size", "100k", "--", program, "100000"});
  EXPECT_THAT(small.outcome.out, HasSubstr("launch_us"));
  EXPECT_THAT(small.report, HasSubstr("size limit"));
  EXPECT_GT(small.kernels(), 1000);

  const Traced window = trace({"--delay", "1.5s", "--duration", "100ms", "--", program, "600000"});
  EXPECT_EQ(window.outcome.status, 0);
  ASSERT_GT(window.kernels(), 1000) << window.outcome.err;
  EXPECT_NEAR(number(window.devices[0], "span_ns"), 100e6, 50e6);
}

TEST_F(Tracing, GivesEachChildProcessARow) {
  const Traced traced =
      trace({"--", "sh", "-c", R"("$0" 100 & "$0" 100; wait)", built_program("launches")});
  ASSERT_EQ(traced.devices.size(), 2U) << traced.outcome.err;
  EXPECT_EQ(traced.devices[1].at("kernels"), "100");
}

class TracingPython : public GpuTest {
 protected:
  void SetUp() override {
    GpuTest::SetUp();
    if (!IsSkipped() && !has_python_modules({"torch", "cupy", "jax"})) {
      GTEST_SKIP() << "no PyTorch, CuPy or JAX";
    }
    setenv("XLA_PYTHON_CLIENT_PREALLOCATE", "false", 1);
  }

  const std::string script = built_program("frameworks.py");
};

TEST_F(TracingPython, CountsTheKernelsThatTorchProfilerDoes) {
  std::vector<std::future<void>> cases;
  for (const char* name : {"eager", "graphs", "loader", "cupy", "jax"}) {
    cases.push_back(std::async(std::launch::async, [&, name] {
      auto counted =
          std::async(std::launch::async, run_program, Words{"python3", script, name, "--count"});
      const Traced traced = trace({"--range", "step", "--", "python3", script, name});
      const Outcome reference = counted.get();
      ASSERT_EQ(reference.status, 0) << reference.err;
      EXPECT_EQ(traced.kernels(), std::stod(reference.out)) << name << traced.outcome.err;
      RecordProperty(name, reference.out);
    }));
  }
}

// Finding CUPTI taken, torch.profiler says so and records no kernels of its own.
TEST_F(TracingPython, RecordsBesideAnotherProfilerOrNamesIt) {
  const Traced traced = trace({"--", "python3", script, "eager", "--count"});
  EXPECT_EQ(traced.outcome.status, 0);
  EXPECT_THAT(traced.outcome.err,
              ::testing::AnyOf(HasSubstr("MULTIPLE_SUBSCRIBERS"), HasSubstr("another profiler")));
  EXPECT_GT(traced.kernels(), 10);
}

TEST_F(TracingPython, FollowsTorchrun) {
  const Traced traced = trace({"--", "python3", "-m", "torch.distributed.run", "--master-addr",
                               "127.0.0.1", "--nproc-per-node", "2", script, "eager"});
  EXPECT_GT(number(only_row(traced.devices, {{"rank", "0"}}), "kernels"), 10) << traced.outcome.err;
  EXPECT_GT(number(only_row(traced.devices, {{"rank", "1"}}), "kernels"), 10);
}

}  // namespace
}  // namespace tailwave::testing
