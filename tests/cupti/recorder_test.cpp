#include <gmock/gmock.h>

#include "support/program.hpp"

namespace tailwave::testing {
namespace {

using ::testing::HasSubstr;

/// Traces a program that has loaded its own CUPTI of this API version.
Outcome trace_with_cupti(int version) {
  const Scratch scratch;
  const Outcome outcome = run_program({"env", "FAKE_CUPTI_VERSION=" + std::to_string(version),
                                       built_program("tailwave"), "trace", "-o", scratch / "out",
                                       "--", built_program("cupti-host"),
                                       version <= 22 ? TAILWAVE_OLD_CUPTI : TAILWAVE_NEW_CUPTI});
  EXPECT_EQ(outcome.status, 0) << outcome.err;
  return outcome;
}

TEST(Recorder, RecordsInAProgramWhoseCuptiCannotSelectCalls) {
  EXPECT_EQ(trace_with_cupti(22).out, "kernels calls waits done");  // 12.4, as in PyTorch 2.6.
}

TEST(Recorder, LeavesAProgramWithAnOlderCuptiAloneAndSaysWhy) {
  const Outcome outcome = trace_with_cupti(18);  // 12.1, as in PyTorch 2.4.
  EXPECT_EQ(outcome.out, "done");
  EXPECT_THAT(outcome.err, HasSubstr("a CUPTI older than CUDA 12.4's"));
}

TEST(Recorder, SwitchesOnNoEventRecordsWhereTheyCanDeadlock) {
  EXPECT_EQ(trace_with_cupti(26).out, "kernels calls (fewer) done");        // 12.8
  EXPECT_EQ(trace_with_cupti(28).out, "kernels calls (fewer) waits done");  // 12.9
  EXPECT_EQ(trace_with_cupti(130001).out, "kernels calls (fewer) waits events done");
}

}  // namespace
}  // namespace tailwave::testing
