#pragma once

#include <cupti.h>

#include "replay/operation.hpp"

namespace tailwave {

struct QueuedOperation {
  Operation operation;
  CUstream stream = nullptr;  ///< Never null: the default streams have their own handles.
};

/// Copies all that a launch, copy or memset was called with. Its pointers are not yet looked for.
/// Throws Refusal.
QueuedOperation read_call(const CUpti_CallbackData& call);

}  // namespace tailwave
