#pragma once

#include <cupti.h>

#include "inject/capture/call_stack.hpp"

namespace tailwave {

/// An operation as its call or graph node gives it. A kernel has no module yet, and every copy is
/// Action::copy, whichever memory it is between.
struct Draft {
  Operation operation;
  CUfunction function = nullptr;
  CUstream stream = nullptr;
  std::optional<CallSite> site;  ///< Of a graph's node: where it was added.
};

/// The parameters of a call. Any struct will do that they begin with.
template <class Params>
const Params& params_of(const CUpti_CallbackData& call) {
  return *static_cast<const Params*>(call.functionParams);
}

}  // namespace tailwave
