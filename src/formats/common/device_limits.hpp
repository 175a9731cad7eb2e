#pragma once

#include <algorithm>
#include <optional>

#include "tailwave/device.hpp"

namespace tailwave {

/// Adds what no profiler records. Unknown if the trace left out a limit that occupancy needs.
inline std::optional<OccupancyLimits> completed(OccupancyLimits limits) {
  const int least =
      std::min({limits.compute_major, limits.sms, limits.threads_per_sm, limits.threads_per_block,
                limits.registers_per_sm, limits.registers_per_block, limits.shared_per_sm,
                limits.shared_per_block});
  if (least <= 0) {
    return std::nullopt;
  }
  limits.shared_reserved_per_block = limits.compute_major >= 8 ? 1024 : 0;
  if (limits.shared_per_block_optin <= 0) {
    limits.shared_per_block_optin = limits.shared_per_sm - limits.shared_reserved_per_block;
  }
  return limits;
}

}  // namespace tailwave
