#include "workloads/grid.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "tailwave/cuda.hpp"

namespace tailwave {

std::vector<Parameter> with_grid(const std::vector<Parameter>& others) {
  std::vector<Parameter> all = {
      {.name = "waves",
       .help = "Blocks in the grid over the blocks that the GPU holds at once",
       .type = Parameter::Type::real,
       .fallback = "0.5",
       .min = 0.0001,
       .max = 1000},
      {.name = "blocks", .help = "Blocks in the grid", .max = 1e7, .replaces = "waves"},
      {.name = "block", .help = "Threads in a block", .fallback = "1024", .max = 1024}};
  all.insert(all.end(), others.begin(), others.end());
  return all;
}

int wave_blocks(const void* kernel, int threads, int shared_bytes) {
  const int most_shared = device_attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin);
  if (shared_bytes > most_shared) {
    throw DoesNotFit(
        fmt::format("does not fit: a block has {} bytes of shared memory at most", most_shared));
  }
  check(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, shared_bytes));

  int per_sm = 0;
  check(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&per_sm, kernel, threads, shared_bytes));
  if (per_sm == 0) {
    throw DoesNotFit("does not fit: an SM cannot hold one such block");
  }
  return per_sm * device_attribute(cudaDevAttrMultiProcessorCount);
}

Grid plan_grid(const Arguments& arguments, int tasks, const void* kernel, int shared_bytes) {
  Grid grid{.threads = static_cast<int>(arguments.count("block")), .shared_bytes = shared_bytes};
  grid.wave_blocks = wave_blocks(kernel, grid.threads, shared_bytes);
  const std::int64_t blocks =
      tasks * (arguments.has("blocks")
                   ? arguments.count("blocks")
                   : std::max(1L, std::lround(arguments.real("waves") * grid.wave_blocks)));
  if (blocks > std::numeric_limits<int>::max() - grid.wave_blocks) {
    throw DoesNotFit("does not fit: a grid has fewer than 2^31 blocks");
  }
  grid.blocks = static_cast<int>(blocks);
  return grid;
}

void respect_watchdog(double kernel_seconds) {
  if (kernel_seconds > 0.5 && device_attribute(cudaDevAttrKernelExecTimeout) != 0) {
    throw DoesNotFit("does not fit: this GPU's display watchdog could end a kernel this long");
  }
}

}  // namespace tailwave
