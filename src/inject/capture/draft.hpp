#pragma once

#include <cupti.h>

#include "capture/capture.hpp"

namespace tailwave {

/// An operation as its call or graph node gives it. A kernel has no module yet, and every copy is
/// Action::copy, whichever memory it is between.
struct Draft {
  Operation operation;
  CUfunction function = nullptr;
  CUstream stream = nullptr;
};

/// The parameters of a call. Any struct will do that they begin with.
template <class Params>
const Params& params_of(const CUpti_CallbackData& call) {
  return *static_cast<const Params*>(call.functionParams);
}

}  // namespace tailwave
