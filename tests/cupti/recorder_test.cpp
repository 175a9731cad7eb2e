#include "cupti/recorder.hpp"

#include <gmock/gmock.h>

namespace tailwave {
namespace {

using ::testing::ElementsAre;

TEST(Recorder, AsksEachCuptiOnlyForTheWaitsThatItRecordsSafely) {
  constexpr auto waits = CUPTI_ACTIVITY_KIND_SYNCHRONIZATION;
  EXPECT_THAT(kinds_for_waits(22), ElementsAre(waits));  // 12.4
  EXPECT_THAT(kinds_for_waits(26), ElementsAre());       // 12.8
  EXPECT_THAT(kinds_for_waits(28), ElementsAre(waits));  // 12.9
  EXPECT_THAT(kinds_for_waits(130001), ElementsAre(waits, CUPTI_ACTIVITY_KIND_CUDA_EVENT));
}

}  // namespace
}  // namespace tailwave
