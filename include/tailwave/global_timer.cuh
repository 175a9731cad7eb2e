#pragma once

#include <cstdint>

namespace tailwave {

/// Nanoseconds on the GPU's own clock, which does not follow the SM frequency. It steps by 32 ns
/// on an H100 and by about a microsecond on older GPUs.
__device__ inline std::int64_t global_timer_ns() {
  std::int64_t now = 0;
  asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(now));
  return now;
}

}  // namespace tailwave
