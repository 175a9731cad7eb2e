#include "trace/call_table.hpp"

#include <gtest/gtest.h>

namespace tailwave {
namespace {

TEST(CallTable, CoversTheVariantsOfBothApis) {
  EXPECT_EQ(call_kind("cudaLaunchKernelExC_ptsz_v11060"), CallKind::launch);
  EXPECT_EQ(call_kind("__cudaLaunchKernel_v13000"), CallKind::launch);
  EXPECT_EQ(call_kind("cuLaunchCooperativeKernel"), CallKind::launch);
  EXPECT_EQ(call_kind("cuCtxSynchronize_v2"), CallKind::device_sync);
  EXPECT_EQ(call_kind("cuMemcpyHtoDAsync_v2_ptsz"), CallKind::copy_async);
  EXPECT_EQ(call_kind("cudaMemcpy_ptds_v7000"), CallKind::copy_blocking);
  EXPECT_EQ(call_kind("cudaFree_v3020"), CallKind::release);
  EXPECT_EQ(call_kind("cudaFreeAsync_v11020"), CallKind::release);
  EXPECT_EQ(call_kind("cudaLaunchHostFunc_v10000"), CallKind::host_function);
  EXPECT_EQ(call_kind("cudaStreamCreateWithFlags_v5000"), CallKind::allocate);
  EXPECT_EQ(call_kind("___"), CallKind::other);
}

TEST(CallTable, KnowsEachVariant) {
  EXPECT_EQ(classify_call("cuLaunchKernelEx_ptsz").effect, Effect::launches);
  EXPECT_EQ(classify_call("cuMemcpyDtoDAsync_v2_ptsz").effect, Effect::transfers);
  EXPECT_EQ(classify_call("cuMemcpy_ptds").effect, Effect::transfers);
  EXPECT_EQ(classify_call("cuMemsetD2D16Async").effect, Effect::transfers);
  EXPECT_EQ(classify_call("cuCtxSynchronize_v2").effect, Effect::waits);
  EXPECT_EQ(classify_call("cuMemAllocFromPoolAsync").effect, Effect::allocates);
  EXPECT_EQ(classify_call("cuMemUnmap").effect, Effect::releases);
  EXPECT_EQ(classify_call("cuTensorMapEncodeTiled").effect, Effect::harmless);
  EXPECT_EQ(classify_call("cuStreamGetCaptureInfo_v3").effect, Effect::harmless);
}

TEST(CallTable, CountsVirtualMemoryCallsAsAllocation) {
  for (const char* function : {"cuMemCreate", "cuMemMap", "cuMemSetAccess"}) {
    EXPECT_EQ(call_kind(function), CallKind::allocate) << function;
  }
  for (const char* function : {"cuMemUnmap", "cuMemRelease", "cudaMemPoolTrimTo_v11020"}) {
    EXPECT_EQ(call_kind(function), CallKind::release) << function;
  }
}

TEST(CallTable, FollowsEveryWayToBeginOrEndAStreamCapture) {
  for (const char* function : {"cuStreamBeginCapture_v2", "cuStreamBeginRecaptureToGraph",
                               "cuStreamEndCapture_ptsz", "cuStreamEndCaptureToCig"}) {
    EXPECT_EQ(classify_call(function).effect, Effect::captures_stream) << function;
  }
}

TEST(CallTable, GuessesNothing) {
  for (const char* function : {"cuMemcpyPeerAsync", "cuStreamWriteValue32", "cuSomethingNew", ""}) {
    EXPECT_EQ(classify_call(function).effect, Effect::unknown) << function;
  }
}

}  // namespace

}  // namespace tailwave
