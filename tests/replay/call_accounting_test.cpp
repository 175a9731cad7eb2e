#include <gmock/gmock.h>

#include "replay/refusal.hpp"

namespace tailwave {
namespace {

using ::testing::HasSubstr;

TEST(CallAccounting, RefusesByNameWhatItDoesNotKnow) {
  EXPECT_THAT(refusal_of("cuMemcpyDtoH_v2").what(),
              HasSubstr("cuMemcpyDtoH, which is a host read-back"));
  EXPECT_THAT(refusal_of("cuSomethingNew").what(), HasSubstr("cuSomethingNew, which is not known"));
}

}  // namespace
}  // namespace tailwave
