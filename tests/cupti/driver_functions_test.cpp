#include <gmock/gmock.h>

#include <regex>

#include "support/cupti_test.hpp"
#include "trace/call_table.hpp"

namespace tailwave {
namespace {

using ::testing::AnyOf;
using enum Effect;

/// The call table against every function that this toolkit's driver has.
class DriverFunctions : public testing::CuptiTest {
 protected:
  static std::vector<std::string> matching(const char* expression) {
    const std::regex wanted(expression);
    std::vector<std::string> names;
    const char* name = nullptr;
    for (CUpti_CallbackId id = 1;
         cuptiGetCallbackName(CUPTI_CB_DOMAIN_DRIVER_API, id, &name) == CUPTI_SUCCESS; ++id) {
      if (name != nullptr && std::regex_search(name, wanted)) {
        names.emplace_back(name);
      }
    }
    EXPECT_GT(names.size(), 100U);
    return names;
  }
};

TEST_F(DriverFunctions, AreNeverHarmlessIfTheyMoveData) {
  for (const std::string& name : matching("^cu(?!Graph).*(Launch|Memcpy|Memset|WriteValue|"
                                          "BatchMemOp|Decompress|Discard)")) {
    EXPECT_THAT(classify_call(name).effect, AnyOf(launches, transfers, calls_host, unknown))
        << name;
  }
}

TEST_F(DriverFunctions, AllocateAndReleaseAlikeInATraceAndInACapture) {
  // A stream holds no memory of the program's.
  for (const std::string& name : matching("^cu(?!Stream(Create|Destroy))")) {
    const auto [kind, effect] = classify_call(name);
    EXPECT_EQ(kind == CallKind::allocate, effect == allocates) << name;
    EXPECT_EQ(kind == CallKind::release, effect == releases || effect == releases_other) << name;
  }
}

}  // namespace

}  // namespace tailwave
