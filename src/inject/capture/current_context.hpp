#pragma once

#include "cupti/driver.hpp"

namespace tailwave {

/// Makes a context current for as long as it lives. A range can close on a thread that has none.
class CurrentContext {
 public:
  explicit CurrentContext(CUcontext context) { check(TAILWAVE_DRIVER(cuCtxPushCurrent)(context)); }
  ~CurrentContext() {
    CUcontext popped = nullptr;
    pop_(&popped);
  }
  CurrentContext(const CurrentContext&) = delete;
  CurrentContext& operator=(const CurrentContext&) = delete;

 private:
  decltype(&cuCtxPopCurrent) pop_ = TAILWAVE_DRIVER(cuCtxPopCurrent);
};

}  // namespace tailwave
