#pragma once

#include "tailwave/device.hpp"

namespace tailwave::testing {

/// 132 SMs of 2,048 threads: a wave of 1,024-thread blocks is 264 blocks.
inline Device h100() {
  return {.name = "H100",
          .limits = OccupancyLimits{.compute_major = 9,
                                    .sms = 132,
                                    .threads_per_sm = 2048,
                                    .threads_per_block = 1024,
                                    .registers_per_sm = 65536,
                                    .registers_per_block = 65536,
                                    .shared_per_sm = 233472,
                                    .shared_per_block = 49152,
                                    .shared_per_block_optin = 232448,
                                    .shared_reserved_per_block = 1024}};
}

}  // namespace tailwave::testing
