#include "formats/kineto/kineto.hpp"

#include <fmt/format.h>
#include <gmock/gmock.h>
#include <rapidcheck.h>

#include "formats/kineto/kineto_event.hpp"
#include "support/analysis.hpp"
#include "tailwave/error.hpp"

namespace tailwave {
namespace {

using ::testing::HasSubstr;

Trace read(std::string_view bytes) {
  const testing::Scratch scratch;
  testing::write_file(scratch / "t.json", bytes);
  return read_kineto(scratch / "t.json", {}).trace;
}

std::string error_of(std::string_view bytes) {
  try {
    read(bytes);
  } catch (const InputError& error) {
    return error.what();
  }
  return "no error";
}

std::string kernel(std::string_view ts, std::string_view dur, std::string_view name = "k") {
  return fmt::format(R"({{"ph":"X","cat":"kernel","name":"{}","pid":0,"tid":7,"ts":{},"dur":{}}})",
                     name, ts, dur);
}

TEST(KinetoTimes, AreExact) {
  EXPECT_EQ(microseconds_to_ns("1712195495505582.988"), 1712195495505582988);
  EXPECT_EQ(microseconds_to_ns("1.7121954955055828e+15"), 1712195495505582800);
  EXPECT_EQ(microseconds_to_ns("0.0015"), 2);
  EXPECT_EQ(microseconds_to_ns("5E-9"), 0);
  EXPECT_FALSE(microseconds_to_ns("1e17"));
  EXPECT_FALSE(microseconds_to_ns("-1"));
  EXPECT_FALSE(microseconds_to_ns("NaN"));
  EXPECT_TRUE(rc::check([](std::uint64_t bits) {
    const auto ns = static_cast<Ns>(bits >> 1);
    RC_ASSERT(microseconds_to_ns(fmt::format("{}.{:03}", ns / 1000, ns % 1000)) == ns);
  }));
}

TEST(Kineto, ReadsOldNamesInAnyOrderInABareArray) {
  const Trace trace = read(R"([
    {"args":{"correlation":5,"grid":[2,3,4],"block":[32,2,1],"more":{"stream":1}},"dur":2,"ts":30,
     "tid":"stream 9","pid":3,"name":"k","cat":"Kernel","ph":"X"},
    {"ph":"X","cat":"Runtime","name":"cudaLaunchKernel","pid":8,"tid":"8","ts":20,"dur":4,
     "args":{"correlation":5}}])");
  ASSERT_EQ(trace.ops.size(), 1U);
  EXPECT_EQ(trace.shapes.at(0), (Shape{.name = trace.shapes[0].name, .grid = 24, .block = 64}));
  EXPECT_EQ(trace.streams.at(0).id, 9);
  EXPECT_EQ(trace.streams.at(0).device, 3);
  EXPECT_EQ(trace.calls.at(trace.ops[0].call).end, 24'000);
}

TEST(Kineto, ReadsTheEventsOfJaxAndTensorFlow) {
  const testing::Scratch scratch;
  testing::write_file(scratch / "t.json", R"({"traceEvents":[
    {"ph":"M","pid":2,"name":"process_name","args":{"name":"/device:GPU:1"}},
    {"ph":"X","pid":701,"tid":5,"ts":1,"dur":90,"name":"step"},
    {"ph":"X","pid":701,"tid":5,"ts":2,"dur":80,"name":"PjitFunction"},
    {"ph":"X","pid":701,"tid":5,"ts":10,"dur":4,"name":"cutlass_gemm","args":{"correlation_id":"1"}},
    {"ph":"X","pid":701,"tid":5,"ts":15,"dur":4,"name":"MemcpyD2H",
     "args":{"correlation_id":"2","memcpy_details":"kind_src:unknown kind_dst:unknown async:1"}},
    {"ph":"X","pid":701,"tid":5,"ts":20,"dur":9,"name":"cuStreamSynchronize","args":{"correlation_id":"3"}},
    {"ph":"X","pid":701,"tid":5,"ts":30,"dur":1,"name":"cuCtxSetCurrent","args":{"correlation_id":"4"}},
    {"ph":"X","pid":2,"tid":14,"ts":16,"dur":5,"name":"cutlass_gemm","args":{"correlation_id":"1",
     "kernel_details":"regs:24 static_shared:100 dynamic_shared:28 grid:8,2,1 block:32,4,1 occ_pct:100"}},
    {"ph":"X","pid":2,"tid":15,"ts":22,"dur":3,"name":"MemcpyD2H",
     "args":{"correlation_id":"2","memcpy_details":"kind_src:device kind_dst:pageable async:1"}},
    {"ph":"X","pid":2,"tid":15,"ts":26,"dur":1,"name":"Memset","args":{"Memset_details":"kind:device"}},
    {"ph":"X","pid":2,"tid":99,"ts":16,"dur":9,"name":"jit_step"}, {}]})");
  const Trace trace = read_kineto(scratch / "t.json", {.range = "step"}).trace;
  ASSERT_EQ(trace.ops.size(), 3U);
  EXPECT_EQ(trace.ops[2].kind, OpKind::memset);
  EXPECT_EQ(trace.shapes.at(0), (Shape{.name = trace.shapes[0].name,
                                       .grid = 16,
                                       .block = 128,
                                       .registers = 24,
                                       .shared_bytes = 128}));
  EXPECT_EQ(trace.streams.at(trace.ops[0].stream).device, 1);
  EXPECT_EQ(trace.streams.at(trace.ops[0].stream).id, 14);
  EXPECT_EQ(trace.ops[1].kind, OpKind::download);
  EXPECT_TRUE(trace.ops[1].pageable);
  ASSERT_EQ(trace.calls.size(), 3U);
  EXPECT_EQ(trace.calls.at(trace.ops[0].call).kind, CallKind::launch);
  EXPECT_EQ(trace.calls.at(trace.ops[1].call).kind, CallKind::copy_async);
  EXPECT_EQ(trace.calls[2].kind, CallKind::stream_sync);
  ASSERT_EQ(trace.ranges.size(), 1U);
  EXPECT_EQ(trace.names.at(trace.ranges[0].name), "step");
}

TEST(Kineto, KeepsANameWithOddBytes) {
  const Trace trace = read("\xef\xbb\xbf[" + kernel("5", "1", "a\x1b\n\xff-é") + "]");
  EXPECT_EQ(trace.names.at(0), "a  \uFFFD-é");
}

TEST(Kineto, PutsAPeerCopyOnTheStreamThatRanIt) {
  const Trace trace = read(R"json([
    {"ph":"X","cat":"kernel","ts":1,"dur":2,"args":{"device":1,"context":2,"stream":7}},
    {"ph":"X","cat":"gpu_memcpy","name":"Memcpy PtoP (Device -> Device)","pid":0,"ts":4,"dur":2,
     "args":{"fromDevice":0,"inDevice":1,"toDevice":3,"fromContext":1,"inContext":2,"toContext":4,
             "stream":7}}])json");
  EXPECT_EQ(trace.ops.size(), 2U);
  EXPECT_EQ(trace.streams.size(), 1U);
}

TEST(Kineto, ReadsNumbersAsCPrintsThem) {
  const Trace trace = read(R"([{"ph":"X","cat":"kernel","name":"a: inf","ts":1,"dur":2,
    "args":{"blocks per SM": inf, "warps per SM":-inf, "a": nan, "b": -nan, "stream": 9}},)" +
                           kernel("5", "inf") + "]");
  ASSERT_EQ(trace.ops.size(), 1U);
  EXPECT_EQ(trace.names.at(0), "a: inf");
  EXPECT_EQ(trace.streams.at(0).id, 9);
  EXPECT_EQ(trace.impossible_times, 1);
}

TEST(Kineto, ReadsNamesWithUnescapedQuotes) {
  for (const std::string name :
       {R"py(Library("_test", "IMPL")(1): <module>)py", R"py(s.split(","))py", R"(", ".join(x))",
        R"(d = {"a": 1, "b": "}"})", R"("")"}) {
    const Trace trace = read(fmt::format(
        R"([{{"ph": "X", "cat": "python_function", "name": "{}", "pid": 9, "ts": 1}}, {}])", name,
        kernel("5", "1", name)));
    EXPECT_EQ(trace.names.at(0), name);
    EXPECT_EQ(trace.ops.at(0).end, 6000);
  }
}

TEST(Kineto, RepairsAcrossThePiecesThatItReads) {
  const std::string event = kernel("5", R"(1,"x": inf)", R"py(f("x"))py");
  for (std::size_t before = 0; before <= event.size(); ++before) {
    const std::string start = '[' + std::string((128 << 10) - 1 - before, ' ') + event;
    EXPECT_EQ(read(start + "]").names.at(0), R"py(f("x"))py");
    EXPECT_THAT(error_of(start + "?]"), HasSubstr(fmt::format("at byte {}:", start.size())));
  }
}

TEST(Kineto, TakesNoDamageForAQuoteInAName) {
  EXPECT_THAT(error_of(R"([{"ph":"X","cat":"kernel","name":"cut)" + kernel("5", "1") + "]"),
              HasSubstr("not valid JSON"));
  EXPECT_THAT(error_of(R"([{"ph":"X","name":"k" "pid":0},)" + kernel("5", "1") + "]"),
              HasSubstr("not valid JSON"));
}

TEST(Kineto, LeavesOutAndCountsImpossibleTimes) {
  const Trace trace = read(fmt::format("[{},{},{},{},{},{}]", kernel("0", "0"), kernel("0", "5"),
                                       kernel("1e9", "-1"), kernel("1e9", "3e6"),
                                       kernel("1000000010", "1"), kernel("null", "1")));
  EXPECT_EQ(trace.ops.size(), 1U);
  EXPECT_EQ(trace.impossible_times, 5);
}

TEST(Kineto, KeepsAKernelAtZeroWhereTheClockStartsThere) {
  EXPECT_EQ(read(fmt::format("[{},{}]", kernel("0", "5"), kernel("2", "5"))).ops.size(), 2U);
}

TEST(Kineto, RefusesEveryTruncationWithItsOffset) {
  const std::string whole = R"({"traceEvents":[)" + kernel("5.25", "1") + "]}";
  for (std::size_t size = 1; size < whole.size(); ++size) {
    EXPECT_THAT(error_of(whole.substr(0, size)),
                HasSubstr(fmt::format("at byte {}: the file is truncated", size)));
  }
}

TEST(Kineto, NamesWhatIsWrongWithOtherText) {
  EXPECT_THAT(error_of(""), HasSubstr("empty"));
  EXPECT_THAT(error_of("Time,Name\n1,k\n"), HasSubstr("at byte 0: this is neither"));
  EXPECT_THAT(error_of(R"([{"dur": n/a}])"), HasSubstr("at byte 10: not valid JSON"));
  EXPECT_THAT(error_of("[" + std::string(4096, '\0') + "]"), HasSubstr("at byte 1: a run of zero"));
  EXPECT_THAT(error_of(R"({"rows": []})"), HasSubstr("no traceEvents"));
  EXPECT_THAT(error_of(std::string(100'000, '[')), HasSubstr("nested"));
}

TEST(Kineto, RefusesGzipThatIsCutOrDamaged) {
  const std::string whole = testing::read_file(testing::test_data("causes/event-chain.json.gz"));
  EXPECT_EQ(read(whole).ops.size(), 4U);
  for (const std::size_t size : {std::size_t{5}, whole.size() / 2, whole.size() - 1}) {
    EXPECT_THAT(error_of(whole.substr(0, size)),
                HasSubstr(fmt::format("at byte {}: the gzip file is truncated", size)));
  }
  std::string damaged = whole;
  damaged[whole.size() - 6] ^= 1;
  EXPECT_THAT(error_of(damaged), HasSubstr("wrong checksum"));
}

TEST(Kineto, ReadsGzipOfSeveralMembers) {
  const testing::Scratch scratch;
  testing::write_file(scratch / "a", "[" + kernel("5", "1"));
  testing::write_file(scratch / "b", "," + kernel("7", "1") + "]");
  EXPECT_EQ(
      read(testing::run_program({"/bin/gzip", "-c", scratch / "a", scratch / "b"}).out).ops.size(),
      2U);
}

}  // namespace
}  // namespace tailwave
