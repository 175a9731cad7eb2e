#include "inject/trace/trace_log.hpp"

#include <gmock/gmock.h>
#include <nvtx3/nvToolsExt.h>

#include "formats/recording/recording.hpp"
#include "support/program.hpp"

namespace tailwave::testing {
namespace {

using ::testing::ElementsAre;

/// Drives the log through the real NVTX functions. Each reading of the clock advances it by one.
class Log : public ::testing::Test {
 protected:
  TraceLog& make(const std::string& range) {
    log_.emplace(TraceSettings{.path_prefix = scratch_ / "", .range = range, .most_bytes = 1 << 20},
                 TraceLog::Sources{[this] { return ++now_; }, [this] { return correlation; }});
    nvtxInitialize(nullptr);
    install_nvtx_hooks(NVTX_VERSIONED_IDENTIFIER(nvtxGetExportTable), *log_);
    return *log_;
  }

  Trace recorded() {
    log_->end();
    return read_recording(*std::filesystem::directory_iterator(scratch_ / "")).trace;
  }

  std::vector<std::string> recorded_ranges() {
    const Trace trace = recorded();
    std::vector<std::string> ranges;
    ranges.reserve(trace.ranges.size());
    for (const Range& range : trace.ranges) {
      ranges.push_back(trace.names[range.name] + ' ' + std::to_string(range.start) + '-' +
                       std::to_string(range.end));
    }
    return ranges;
  }

  std::uint32_t correlation = 0;

 private:
  Scratch scratch_;
  Ns now_ = 0;
  std::optional<TraceLog> log_;
};

TEST_F(Log, HearsOfEveryFormOfRangeEvenBeforeCudaStarts) {
  TraceLog& log = make("");
  nvtxRangePushA("over");
  nvtxRangePop();
  nvtxRangePushW(L"größe");
  log.open_file();
  log.set_recording(true);
  nvtxDomainHandle_t domain = nvtxDomainCreateA("CUB");
  const nvtxEventAttributes_t attributes{
      .messageType = NVTX_MESSAGE_TYPE_REGISTERED,
      .message = {.registered = nvtxDomainRegisterStringA(domain, "sort")}};
  nvtxDomainRangePushEx(domain, &attributes);
  const nvtxRangeId_t started = nvtxRangeStartA("never popped");
  nvtxRangePop();
  nvtxDomainRangePop(domain);
  EXPECT_LT(nvtxRangePop(), 0);
  nvtxRangeEnd(started);
  EXPECT_THAT(recorded_ranges(), ElementsAre("größe 3-6", "sort 4-7", "never popped 5-8"));
}

TEST_F(Log, KeepsOnlyTheWorkOfTheChosenRange) {
  TraceLog& log = make("step *");
  log.open_file();
  log.set_recording(true);
  for (const char* name : {"load", "step 1", "save", "step 2"}) {
    nvtxRangePushA(name);
    correlation += 10;
    nvtxRangePop();
  }
  for (const std::uint32_t id : {35U, 5U, 45U, 15U, 25U}) {
    log.add(OpRecord{.start = id, .end = id, .correlation = id});
  }
  EXPECT_THAT(recorded().ops,
              ElementsAre(::testing::Field(&Op::start, 15), ::testing::Field(&Op::start, 35)));
  EXPECT_THAT(recorded_ranges(), ElementsAre("step 1 3-4", "step 2 7-8"));
}

}  // namespace
}  // namespace tailwave::testing
