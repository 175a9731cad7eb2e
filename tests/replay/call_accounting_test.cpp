#include "replay/call_accounting.hpp"

#include <cupti.h>
#include <gmock/gmock.h>

#include <regex>

#include "support/cupti_test.hpp"

namespace tailwave {
namespace {

using ::testing::HasSubstr;

TEST(CallAccounting, KnowsEachVariant) {
  EXPECT_EQ(effect_of("cuLaunchKernelEx_ptsz"), Effect::launches);
  EXPECT_EQ(effect_of("cuMemcpyDtoDAsync_v2_ptsz"), Effect::writes);
  EXPECT_EQ(effect_of("cuMemcpy_ptds"), Effect::writes);
  EXPECT_EQ(effect_of("cuMemsetD2D16Async"), Effect::writes);
  EXPECT_EQ(effect_of("cuCtxSynchronize_v2"), Effect::waits);
  EXPECT_EQ(effect_of("cuMemAllocFromPoolAsync"), Effect::allocates);
  EXPECT_EQ(effect_of("cuMemUnmap"), Effect::releases);
  EXPECT_EQ(effect_of("cuTensorMapEncodeTiled"), Effect::harmless);
  EXPECT_EQ(effect_of("cuStreamGetCaptureInfo_v3"), Effect::harmless);
}

TEST(CallAccounting, RefusesByNameWhatItDoesNotKnow) {
  for (const char* function :
       {"cuMemcpyDtoHAsync_v2", "cuMemcpyPeerAsync", "cuMemcpyBatchAsync", "cuGraphLaunch",
        "cuLaunchHostFunc", "cuStreamWriteValue32", "cuSomethingNew"}) {
    EXPECT_EQ(effect_of(function), Effect::refused) << function;
  }
  EXPECT_THAT(refusal_of("cuMemcpyDtoH_v2").what(),
              HasSubstr("cuMemcpyDtoH, which is a host read-back"));
  EXPECT_THAT(refusal_of("cuSomethingNew").what(), HasSubstr("cuSomethingNew, which is not known"));
}

using DriverFunctions = testing::CuptiTest;

TEST_F(DriverFunctions, AreNeverHarmlessIfTheyMoveData) {
  const std::regex moves("Launch|Memcpy|Memset|WriteValue|BatchMemOp|Prefetch|Decompress|Discard");
  int seen = 0;
  const char* name = nullptr;
  for (CUpti_CallbackId id = 1;
       cuptiGetCallbackName(CUPTI_CB_DOMAIN_DRIVER_API, id, &name) == CUPTI_SUCCESS; ++id) {
    if (name != nullptr && std::regex_search(name, moves) &&
        !std::string_view(name).starts_with("cuGraph")) {
      ++seen;
      EXPECT_THAT(effect_of(name),
                  ::testing::AnyOf(Effect::launches, Effect::writes, Effect::refused))
          << name;
    }
  }
  EXPECT_GT(seen, 100);
}

}  // namespace
}  // namespace tailwave
