#pragma once

#include <array>
#include <cstdlib>

#include "tailwave/parameters.hpp"

namespace tailwave {

/// The environment variables that bear on concurrency. No other is ever stored.
inline constexpr std::array cuda_setting_names = {
    "CUDA_DEVICE_MAX_CONNECTIONS", "CUDA_DEVICE_MAX_COPY_CONNECTIONS",
    "CUDA_LAUNCH_BLOCKING",        "CUDA_MODULE_LOADING",
    "CUDA_SCALE_LAUNCH_QUEUES",    "CUDA_MPS_ACTIVE_THREAD_PERCENTAGE"};

inline Arguments cuda_settings() {
  Arguments settings;
  for (const char* name : cuda_setting_names) {
    if (const char* value = std::getenv(name)) {
      settings.values.push_back({name, value});
    }
  }
  return settings;
}

inline bool launches_block(const Arguments& settings) {
  return settings.has("CUDA_LAUNCH_BLOCKING") && settings.real("CUDA_LAUNCH_BLOCKING") != 0;
}

}  // namespace tailwave
