#pragma once

#include "replay/call_reader.hpp"

namespace tailwave {

/// Reads cuLaunchKernel, cuLaunchKernelEx or cuLaunchCooperativeKernel. Throws Refusal.
QueuedOperation read_launch(const CUpti_CallbackData& call);

/// Demangled, or empty where CUPTI gives none.
std::string kernel_name(const CUpti_CallbackData& call);

}  // namespace tailwave
