#include <gtest/gtest.h>
#include <nvtx3/nvToolsExt.h>

#include <cstring>
#include <thread>

#include "base/clock.hpp"
#include "base/temporary_folder.hpp"
#include "cupti/layouts.hpp"
#include "cupti/recorder.hpp"
#include "formats/recording/recording.hpp"
#include "inject/trace/trace_log.hpp"

namespace {

using tailwave::layout::Kernel;

CUpti_BuffersCallbackRequestFunc request_buffer = nullptr;
CUpti_BuffersCallbackCompleteFunc complete_buffer = nullptr;
std::mutex filling;  ///< A flush waits for the buffers that are being filled.
std::atomic<int> flushes = 0;

}  // namespace

// These take the place of CUPTI's own, which lend buffers only to a GPU.
// NOLINTBEGIN(readability-identifier-naming,readability-inconsistent-declaration-parameter-name)
CUptiResult cuptiSubscribe(CUpti_SubscriberHandle* subscriber, CUpti_CallbackFunc /*callback*/,
                           void* /*data*/) {
  *subscriber = reinterpret_cast<CUpti_SubscriberHandle>(&flushes);
  return CUPTI_SUCCESS;
}

CUptiResult cuptiGetVersion(uint32_t* version) {
  *version = CUPTI_API_VERSION;
  return CUPTI_SUCCESS;
}

CUptiResult cuptiSetThreadIdType(CUpti_ActivityThreadIdType /*type*/) { return CUPTI_SUCCESS; }

CUptiResult cuptiActivitySetAttribute(CUpti_ActivityAttribute /*which*/, size_t* /*size*/,
                                      void* /*value*/) {
  return CUPTI_SUCCESS;
}

CUptiResult cuptiActivityRegisterCallbacks(CUpti_BuffersCallbackRequestFunc request,
                                           CUpti_BuffersCallbackCompleteFunc complete) {
  request_buffer = request;
  complete_buffer = complete;
  return CUPTI_SUCCESS;
}

CUptiResult cuptiActivityFlushAll(uint32_t /*flags*/) {
  const std::scoped_lock lock(filling);
  flushes.fetch_add(1, std::memory_order_relaxed);
  return CUPTI_SUCCESS;
}

CUptiResult cuptiActivityGetNumDroppedRecords(CUcontext /*context*/, uint32_t /*stream*/,
                                              size_t* dropped) {
  *dropped = 0;
  return CUPTI_SUCCESS;
}

CUptiResult cuptiActivityGetNextRecord(uint8_t* buffer, size_t size, CUpti_Activity** record) {
  uint8_t* const next =
      *record != nullptr ? reinterpret_cast<uint8_t*>(*record) + sizeof(Kernel) : buffer;
  *record = reinterpret_cast<CUpti_Activity*>(next);
  return next < buffer + size && (*record)->kind != CUPTI_ACTIVITY_KIND_INVALID
             ? CUPTI_SUCCESS
             : CUPTI_ERROR_MAX_LIMIT_REACHED;
}
// NOLINTEND(readability-identifier-naming,readability-inconsistent-declaration-parameter-name)

namespace tailwave {
namespace {

constexpr int threads = 4;
constexpr int buffers_a_thread = 40;
constexpr int kernels_a_buffer = 100;

/// Returns the buffer after that many flushes: after two, the recorder is reading it already.
void fill_buffer(std::uint64_t first_start, int held_for) {
  std::uint8_t* memory = nullptr;
  std::size_t size = 0;
  std::size_t most_records = 0;
  std::unique_lock lock(filling);
  request_buffer(&memory, &size, &most_records);
  for (std::size_t i = 0; i < kernels_a_buffer; ++i) {
    const Kernel kernel{.kind = CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL,
                        .start = first_start + i,
                        .end = first_start + i + 1,
                        .name = "kernel"};
    std::memcpy(memory + (i * sizeof kernel), &kernel, sizeof kernel);
  }
  const int until = flushes.load(std::memory_order_relaxed) + held_for;
  lock.unlock();
  while (flushes.load(std::memory_order_relaxed) < until) {
    std::this_thread::yield();
  }
  complete_buffer(nullptr, 0, memory, size, kernels_a_buffer * sizeof(Kernel));
}

void run_program_thread(int thread) {
  for (int buffer = 0; buffer < buffers_a_thread; ++buffer) {
    nvtxRangePushA("step");
    fill_buffer(1 + (((thread * buffers_a_thread) + buffer) * kernels_a_buffer), buffer % 4);
    nvtxRangePop();
  }
}

TEST(Recorder, SavesEachRecordOnceWhileThreadsLaunchAndItFlushes) {
  const TemporaryFolder folder;
  TraceLog log({.path_prefix = folder / "", .most_bytes = 1 << 26}, {.time = now_ns});
  nvtxInitialize(nullptr);
  install_nvtx_hooks(NVTX_VERSIONED_IDENTIFIER(nvtxGetExportTable), log);
  log.open_file();
  log.set_recording(true);
  Recorder& recorder = Recorder::of_process();
  recorder.set_sink([&](const Record& record) { log.add(record); });
  {
    const std::jthread saver([&](const std::stop_token& stop) {
      while (!stop.stop_requested()) {
        recorder.flush_finished();
        log.save();
        std::this_thread::yield();
      }
    });
    std::vector<std::jthread> program;
    program.reserve(threads);
    for (int thread = 0; thread < threads; ++thread) {
      program.emplace_back(run_program_thread, thread);
    }
  }
  recorder.set_sink({});
  log.end();

  const Trace trace = read_recording(*std::filesystem::directory_iterator(folder.path())).trace;
  ASSERT_EQ(std::ssize(trace.ops), threads * buffers_a_thread * kernels_a_buffer);
  for (Ns i = 0; i < std::ssize(trace.ops); ++i) {
    ASSERT_EQ(trace.ops[i].start, i + 1);
  }
  EXPECT_EQ(std::ssize(trace.ranges), threads * buffers_a_thread);
  EXPECT_EQ(std::ssize(trace.threads), threads);
}

}  // namespace
}  // namespace tailwave
