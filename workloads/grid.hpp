#pragma once

#include <string>
#include <vector>

#include "tailwave/workload.hpp"

namespace tailwave {

/// The launch shape of a workload that is sized in waves.
struct Grid {
  int blocks = 0;
  int threads = 0;
  int shared_bytes = 0;
  int wave_blocks = 0;  ///< The blocks that the GPU holds at once.

  int whole_waves() const { return (blocks + wave_blocks - 1) / wave_blocks; }
};

/// The parameters `waves`, `blocks` and `block`, followed by a workload's own.
std::vector<Parameter> with_grid(const std::vector<Parameter>& others);

/// Asks the runtime's occupancy call. Throws DoesNotFit if no block fits an SM.
int wave_blocks(const void* kernel, int threads, int shared_bytes = 0);

/// The grid that does this many tasks in one launch.
Grid plan_grid(const Arguments& arguments, int tasks, const void* kernel, int shared_bytes = 0);

/// Throws DoesNotFit if the GPU drives a display, whose watchdog could end a kernel this long.
void respect_watchdog(double kernel_seconds);

}  // namespace tailwave
