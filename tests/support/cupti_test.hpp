#pragma once

#include <cupti.h>

#include "support/gpu.hpp"

namespace tailwave::testing {

/// For tests that call CUPTI without a GPU, which it allows only before 13.2.
class CuptiTest : public ::testing::Test {
 protected:
  void SetUp() override {
    if (CUPTI_API_VERSION >= 130200 && !has_gpu()) {
      GTEST_SKIP() << "this CUPTI needs a driver";
    }
  }
};

}  // namespace tailwave::testing
