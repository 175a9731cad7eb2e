#include "cupti/decoder.hpp"

#include <gtest/gtest.h>

#include <cstring>

#include "cupti/layouts.hpp"
#include "support/cupti_test.hpp"
#include "trace/record_assembler.hpp"

namespace tailwave {
namespace {

constexpr std::uint64_t epoch = 1'800'000'000'000'000'001;

/// A buffer as CUPTI would fill it.
class FabricatedBuffer {
 public:
  /// The library's own layout may be longer than ours, so the library is asked where it ends.
  template <class Layout>
  void add(const Layout& record) {
    std::uint8_t* const start = bytes() + used_;
    std::memcpy(start, &record, sizeof record);
    for (std::size_t size = (sizeof record + 7) / 8 * 8; size < 1024; size += 8) {
      auto* const next = reinterpret_cast<CUpti_Activity*>(start + size);
      auto* found = reinterpret_cast<CUpti_Activity*>(start);
      next->kind = CUPTI_ACTIVITY_KIND_RUNTIME;
      cuptiActivityGetNextRecord(start, 2048, &found);
      next->kind = CUPTI_ACTIVITY_KIND_INVALID;
      if (found == next) {
        used_ += size;
        return;
      }
    }
    FAIL() << "CUPTI does not step over kind " << record.kind;
  }

  Trace decode() {
    TraceBuilder builder;
    RecordAssembler assembler(builder, 42);
    decode_buffer({bytes(), used_}, [&](const Record& record) { assembler.add(record); });
    return std::move(builder).finish();
  }

  std::span<std::uint8_t> whole() { return {bytes(), words_.size() * 8}; }

 private:
  std::uint8_t* bytes() { return reinterpret_cast<std::uint8_t*>(words_.data()); }

  std::vector<std::uint64_t> words_ = std::vector<std::uint64_t>(4096);
  std::size_t used_ = 0;
};

layout::Kernel kernel(std::uint64_t start, std::uint64_t end, const char* name) {
  return {.kind = CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL,
          .registersPerThread = 40,
          .start = start,
          .end = end,
          .deviceId = 1,
          .contextId = 2,
          .streamId = 13,
          .gridX = 65536,
          .gridY = 65535,
          .gridZ = 2,
          .blockX = 32,
          .blockY = 4,
          .blockZ = 1,
          .staticSharedMemory = 100,
          .dynamicSharedMemory = 28,
          .correlationId = 7,
          .name = name,
          .isSharedMemoryCarveoutRequested = 1,
          .sharedMemoryCarveoutRequested = 25,
          .channelID = 3,
          .clusterX = 2,
          .clusterY = 2,
          .clusterZ = 1,
          .maxActiveClusters = 30};
}

layout::Api api(CUpti_CallbackId id, std::uint32_t correlation) {
  return {.kind = CUPTI_ACTIVITY_KIND_RUNTIME,
          .cbid = id,
          .start = epoch + correlation,
          .end = epoch + correlation + 1,
          .threadId = 99,
          .correlationId = correlation};
}

using Decoder = testing::CuptiTest;

TEST_F(Decoder, ReadsAKernelAndFindsItsLaunchInAnyOrder) {
  FabricatedBuffer buffer;
  buffer.add(kernel(epoch + 30, epoch + 41, "f"));
  buffer.add(kernel(epoch + 10, epoch + 21, "_Z5scalePfi"));
  buffer.add(api(CUPTI_RUNTIME_TRACE_CBID_cudaLaunchKernel_ptsz_v7000, 7));
  const Trace trace = buffer.decode();

  ASSERT_EQ(trace.ops.size(), 2U);
  const Op& op = trace.ops[0];
  EXPECT_EQ(op.start, epoch + 10);
  EXPECT_EQ(op.end, epoch + 21);
  EXPECT_EQ(op.channel, 3);
  EXPECT_EQ(trace.streams[op.stream], (Stream{.process = 42, .context = 2, .id = 13, .device = 1}));
  const Shape& shape = trace.shapes[op.shape];
  EXPECT_EQ(shape, (Shape{shape.name, 8'589'803'520, 128, 40, 128, 25, 4, 30}));
  EXPECT_EQ(trace.names[shape.name], "scale(float*, int)");
  EXPECT_EQ(trace.names[trace.shapes[trace.ops[1].shape].name], "f");
  EXPECT_EQ(trace.names[trace.calls.at(op.call).name], "cudaLaunchKernel");
  EXPECT_EQ(trace.calls[op.call].kind, CallKind::launch);
}

TEST_F(Decoder, TellsCopiesApart) {
  FabricatedBuffer buffer;
  buffer.add(layout::Copy{.kind = CUPTI_ACTIVITY_KIND_MEMCPY,
                          .copyKind = CUPTI_ACTIVITY_MEMCPY_KIND_DTOH,
                          .srcKind = CUPTI_ACTIVITY_MEMORY_KIND_DEVICE,
                          .dstKind = CUPTI_ACTIVITY_MEMORY_KIND_PAGEABLE,
                          .start = epoch,
                          .end = epoch + 1});
  buffer.add(
      layout::Memset{.kind = CUPTI_ACTIVITY_KIND_MEMSET, .start = epoch + 1, .end = epoch + 2});
  const Trace trace = buffer.decode();
  ASSERT_EQ(trace.ops.size(), 2U);
  EXPECT_EQ(trace.ops[0].kind, OpKind::download);
  EXPECT_TRUE(trace.ops[0].pageable);
  EXPECT_EQ(trace.ops[1].kind, OpKind::memset);
}

TEST_F(Decoder, GivesAWaitItsStreamAndEvent) {
  FabricatedBuffer buffer;
  buffer.add(layout::Synchronization{.kind = CUPTI_ACTIVITY_KIND_SYNCHRONIZATION,
                                     .correlationId = 5,
                                     .contextId = 1,
                                     .streamId = 14,
                                     .cudaEventId = 8});
  buffer.add(api(CUPTI_RUNTIME_TRACE_CBID_cudaStreamWaitEvent_v3020, 5));
  buffer.add(layout::Stream{.kind = CUPTI_ACTIVITY_KIND_STREAM,
                            .contextId = 1,
                            .streamId = 14,
                            .flag = CUPTI_ACTIVITY_STREAM_CREATE_FLAG_NON_BLOCKING});
  const Trace trace = buffer.decode();
  const Call& wait = trace.calls.at(0);
  EXPECT_EQ(wait.kind, CallKind::stream_wait);
  EXPECT_EQ(wait.event, 8U);
  EXPECT_EQ(trace.streams.at(wait.stream).id, 14);
  EXPECT_EQ(trace.streams[wait.stream].kind, StreamKind::non_blocking);
}

TEST_F(Decoder, DropsCallsThatBearOnNoCause) {
  FabricatedBuffer buffer;
  buffer.add(api(CUPTI_RUNTIME_TRACE_CBID_cudaGetDevice_v3020, 1));
  buffer.add(api(CUPTI_RUNTIME_TRACE_CBID_cudaDeviceSynchronize_v3020, 2));
  const Trace trace = buffer.decode();
  ASSERT_EQ(trace.calls.size(), 1U);
  EXPECT_EQ(trace.calls[0].kind, CallKind::device_sync);
  EXPECT_TRUE(call_is_wanted(probe_call_name));
}

TEST_F(Decoder, PeeksUpToTheUnusedPartOfABuffer) {
  FabricatedBuffer buffer;
  buffer.add(kernel(epoch, epoch + 1, "finished"));
  buffer.add(kernel(0, 0, "running"));
  std::vector<std::string_view> names;
  peek_buffer(buffer.whole(),
              [&](const Record& record) { names.push_back(std::get<OpRecord>(record).name); });
  EXPECT_EQ(names, (std::vector<std::string_view>{"finished", "running"}));
}

TEST_F(Decoder, CountsRecordsWithAZeroOrReversedTime) {
  FabricatedBuffer buffer;
  buffer.add(kernel(0, 0, "f"));
  buffer.add(kernel(epoch + 5, epoch, "f"));
  const Trace trace = buffer.decode();
  EXPECT_TRUE(trace.ops.empty());
  EXPECT_EQ(trace.impossible_times, 2);
}

}  // namespace
}  // namespace tailwave
