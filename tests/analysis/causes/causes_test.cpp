#include "analysis/causes/causes.hpp"

#include <gmock/gmock.h>
#include <rapidcheck.h>

#include "analysis/timeline/overlap.hpp"
#include "support/scripted_trace.hpp"

namespace tailwave {
namespace {

using ::testing::ElementsAre;
using ::testing::IsEmpty;
using testing::ScriptedTrace;

std::vector<Cause> causes(ScriptedTrace& script) {
  std::vector<Cause> found;
  for (const Finding& finding : find_causes(script.finish())) {
    found.push_back(finding.cause);
  }
  return found;
}

TEST(Causes, OneStreamCostsAllButTheLastKernelTimesTheRoom) {
  ScriptedTrace script;
  for (int k = 0; k < 4; ++k) {
    script.kernel(
        {.launched = 3 * k, .start = 5 + (100 * k), .end = 105 + (100 * k), .blocks = 66});
  }
  const auto findings = find_causes(script.finish());
  ASSERT_EQ(findings.size(), 1U);
  EXPECT_EQ(findings[0].cause, Cause::one_stream);
  EXPECT_EQ(findings[0].cost_ns, 225'000);
}

TEST(Causes, FullKernelsAreNotTheStreamsFault) {
  ScriptedTrace script;
  script.kernel({.launched = 0, .start = 5, .end = 105, .blocks = 2640});
  script.kernel({.launched = 3, .start = 105, .end = 205, .blocks = 2640});
  EXPECT_THAT(causes(script), ElementsAre(Cause::gpu_full));
}

TEST(Causes, ASynchronizeCountsOnlyIfWorkFollowsAtOnce) {
  for (const int pause : {0, 5000}) {
    ScriptedTrace script;
    script.kernel({.launched = 0, .start = 3, .end = 500, .stream = 1});
    script.call("cudaStreamSynchronize", 3, 502);
    script.kernel(
        {.launched = 503 + pause, .start = 506 + pause, .end = 1003 + pause, .stream = 2});
    script.call("cudaStreamSynchronize", 506 + pause, 1005 + pause);
    EXPECT_EQ(causes(script), pause > 0 ? std::vector<Cause>{} : std::vector{Cause::host_sync});
  }
}

TEST(Causes, ALoopOfQueriesIsAWait) {
  ScriptedTrace script;
  script.kernel({.launched = 0, .start = 3, .end = 500, .stream = 1});
  for (int at = 3; at < 502; at += 2) {
    script.call("cudaStreamQuery", at, at + 1);
  }
  script.kernel({.launched = 503, .start = 506, .end = 1003, .stream = 2});
  const Trace trace = script.finish();
  EXPECT_EQ(trace.calls.size(), 3U);
  EXPECT_EQ(find_causes(trace).at(0).longest.call, "cudaStreamQuery");
}

TEST(Causes, HoldingShortWorkCostsNoMoreThanItsLength) {
  ScriptedTrace script;
  script.kernel({.launched = 0, .start = 3, .end = 500, .stream = 1});
  script.event_call("cudaEventRecord", 3, 1, 9);
  script.event_call("cudaStreamWaitEvent", 5, 2, 9);
  script.kernel({.launched = 7, .start = 501, .end = 601, .stream = 2});
  const Finding finding = find_causes(script.finish()).at(0);
  EXPECT_EQ(finding.cause, Cause::event_wait);
  EXPECT_EQ(finding.cost_ns, 100'000 * 263 / 264);  // The running kernel has one block slot.
}

TEST(Causes, AForkAndAJoinAreNoEventWait) {
  ScriptedTrace script;
  script.kernel({.launched = 0, .start = 3, .end = 500, .stream = 9});
  script.event_call("cudaEventRecord", 3, 9, 9);
  for (int s = 1; s <= 4; ++s) {
    script.event_call("cudaStreamWaitEvent", 10 * s, s, 9);
    script.kernel({.launched = (10 * s) + 2, .start = 502, .end = 1000, .stream = s});
    script.event_call("cudaEventRecord", (10 * s) + 5, s, s);
    script.event_call("cudaStreamWaitEvent", (10 * s) + 7, 9, s);
  }
  script.kernel({.launched = 50, .start = 1002, .end = 1500, .stream = 9});
  EXPECT_THAT(causes(script), IsEmpty());
}

TEST(Causes, OnlyBlockingStreamsWaitForTheDefaultOne) {
  for (const StreamKind kind : {StreamKind::blocking, StreamKind::non_blocking}) {
    ScriptedTrace script;
    script.stream_kind(1, StreamKind::legacy_default);
    script.stream_kind(2, kind);
    script.kernel({.launched = 0, .start = 3, .end = 500, .stream = 1});
    script.kernel({.launched = 3, .start = 502, .end = 1000, .stream = 2});
    EXPECT_EQ(causes(script), kind == StreamKind::blocking ? std::vector{Cause::default_stream}
                                                           : std::vector<Cause>{});
  }
}

TEST(Causes, ConnectionsFollowChannelIdsOrElseTiming) {
  for (const int channel : {-1, 0, 1}) {
    ScriptedTrace script;
    for (int k = 0; k < 6; ++k) {
      // The second stream starts when the first one's last kernel leaves the queue.
      const int start = k < 3 ? 3 + (200 * k) : 404 + (200 * (k - 3));
      script.kernel({.launched = 3 * k,
                     .start = start,
                     .end = start + 199,
                     .stream = 1 + (k / 3),
                     .channel = static_cast<std::int16_t>(channel == 1 ? k / 3 : channel)});
    }
    EXPECT_EQ(causes(script),
              channel == 1 ? std::vector<Cause>{} : std::vector{Cause::connections});
  }
}

TEST(Causes, ARecordedLoadNamesLazyLoadingOfAKernelThatHasRunBefore) {
  ScriptedTrace script;
  script.kernel({.launched = 0, .start = 3, .end = 500, .stream = 1});
  script.kernel({.launched = 3, .start = 510, .end = 1000, .stream = 2});
  script.lazy_load(4, 5);
  EXPECT_THAT(causes(script), ElementsAre(Cause::lazy_loading));
}

TEST(Causes, AnEventOnTheDefaultStreamOrdersBlockingStreams) {
  ScriptedTrace script;
  script.stream_kind(9, StreamKind::legacy_default);
  script.kernel({.launched = 0, .start = 3, .end = 500, .stream = 1});
  script.event_call("cudaEventRecord", 3, 9, 1);
  script.kernel({.launched = 5, .start = 505, .end = 1000, .stream = 2});
  EXPECT_THAT(causes(script), ElementsAre(Cause::default_stream));
}

TEST(Causes, KernelsThatOverlapOnlyInTheRecordsFillTheGpu) {
  ScriptedTrace script;
  script.kernel({.launched = 0, .start = 3, .end = 500, .stream = 1, .blocks = 256});
  script.kernel({.launched = 3, .start = 6, .end = 1000, .stream = 2, .blocks = 256});
  EXPECT_THAT(causes(script), ElementsAre(Cause::gpu_full));
}

TEST(Causes, AHostFunctionHoldsItsStreamAndCountsOnce) {
  ScriptedTrace script;
  script.kernel({.launched = 0, .start = 3, .end = 100, .stream = 1});
  script.call("cudaLaunchHostFunc", 3, 5);
  script.kernel({.launched = 5, .start = 8, .end = 200, .stream = 2});
  script.kernel({.launched = 8, .start = 700, .end = 1000, .stream = 1});
  const Finding finding = find_causes(script.finish()).at(0);
  EXPECT_EQ(finding.cause, Cause::host_function);
  EXPECT_EQ(finding.stalls, 1);
}

TEST(Causes, TheProfilersOwnCostIsNoSlowHost) {
  for (const int pace : {5, 10}) {
    ScriptedTrace script;
    for (int k = 0; k < 50; ++k) {
      script.kernel({pace * k, 3 + (pace * k), 7 + (pace * k)});
    }
    EXPECT_EQ(std::ranges::contains(causes(script), Cause::launch_bound), pace == 10);
  }
}

TEST(Causes, SayWhereStreamsStoodInLineForNoKnownReason) {
  ScriptedTrace script;
  script.kernel({.launched = 0, .start = 3, .end = 500, .stream = 1});
  script.kernel({.launched = 3, .start = 502, .end = 1000, .stream = 2});
  const Trace trace = script.finish();
  const Diagnosis diagnosis = diagnose(trace, trace.ops, measure_overlap(trace.ops));
  EXPECT_THAT(diagnosis.findings, IsEmpty());
  EXPECT_EQ(diagnosis.unexplained.value().length_ns, 497'000);
}

TEST(Causes, NeverCostMoreThanTheSpan) {
  EXPECT_TRUE(rc::check([] {
    ScriptedTrace script;
    std::array<int, 4> ready{};
    int now = 0;
    for (int k = *rc::gen::inRange(1, 30); k > 0; --k) {
      const int wait = *rc::gen::inRange(0, 300);
      script.call(*rc::gen::element("cudaFree", "cudaDeviceSynchronize", "cudaStreamWaitEvent"),
                  now, now + wait);
      now += wait + *rc::gen::inRange(0, 300);
      const int stream = *rc::gen::inRange(0, 4);
      const int start = std::max(ready.at(stream), now + *rc::gen::inRange(0, 300));
      ready.at(stream) = start + *rc::gen::inRange(0, 500);
      script.kernel({now, start, ready.at(stream), stream, *rc::gen::inRange(1, 600)});
      now += 2;
    }
    const Trace trace = script.finish();
    Ns total = 0;
    for (const Finding& finding : find_causes(trace)) {
      RC_ASSERT(finding.cost_ns > 0 && finding.stalls > 0);
      total += finding.cost_ns - 1;
    }
    RC_ASSERT(total <= measure_overlap(trace.ops).span_ns);
  }));
}

}  // namespace
}  // namespace tailwave
