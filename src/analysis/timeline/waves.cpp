#include "analysis/timeline/waves.hpp"

#include <cuda_occupancy.h>

#include <algorithm>
#include <cmath>

namespace tailwave {
namespace {

cudaOccDeviceProp properties(const OccupancyLimits& limits) {
  cudaOccDeviceProp device;
  device.computeMajor = limits.compute_major;
  device.computeMinor = limits.compute_minor;
  device.maxThreadsPerBlock = limits.threads_per_block;
  device.maxThreadsPerMultiprocessor = limits.threads_per_sm;
  device.regsPerBlock = limits.registers_per_block;
  device.regsPerMultiprocessor = limits.registers_per_sm;
  device.warpSize = 32;
  device.sharedMemPerBlock = limits.shared_per_block;
  device.sharedMemPerMultiprocessor = limits.shared_per_sm;
  device.numSms = limits.sms;
  device.sharedMemPerBlockOptin = limits.shared_per_block_optin;
  device.reservedSharedMemPerBlock = limits.shared_reserved_per_block;
  return device;
}

std::string_view limit_name(unsigned factors) {
  if ((factors & OCC_LIMIT_WARPS) != 0) {
    return "threads";
  }
  if ((factors & OCC_LIMIT_REGISTERS) != 0) {
    return "registers";
  }
  return (factors & OCC_LIMIT_SHARED_MEMORY) != 0 ? "shared memory" : "blocks";
}

/// cuda_occupancy.h multiplies these as ints. The bounds are far above any GPU's.
bool computable(const Shape& shape, const OccupancyLimits& gpu) {
  const auto within = [](int low, int high, auto... values) {
    return ((values >= low && values <= high) && ...);
  };
  return shape.grid > 0 && within(1, 1 << 14, shape.block, shape.registers, gpu.sms) &&
         within(1, 1 << 16, gpu.threads_per_sm, gpu.threads_per_block) &&
         within(1, 1 << 24, gpu.registers_per_sm, gpu.registers_per_block, gpu.shared_per_sm) &&
         within(0, 1 << 24, shape.shared_bytes, gpu.shared_per_block, gpu.shared_per_block_optin,
                gpu.shared_reserved_per_block);
}

/// A product such as 10 x 0.1 must not round up to the next wave.
double whole_waves(double waves) { return std::ceil(waves * (1 - 1e-12)); }

}  // namespace

std::optional<Occupancy> occupancy(const Shape& shape, const Device& device) {
  if (!device.limits || !computable(shape, *device.limits)) {
    return std::nullopt;
  }
  const cudaOccDeviceProp gpu = properties(*device.limits);
  cudaOccFuncAttributes function;
  function.maxThreadsPerBlock = gpu.maxThreadsPerBlock;
  function.numRegs = shape.registers;
  // The kernel was launched, so it had opted in to whatever shared memory it used.
  function.shmemLimitConfig = FUNC_SHMEM_LIMIT_OPTIN;
  function.maxDynamicSharedSizeBytes = shape.shared_bytes;
  cudaOccDeviceState state;
  state.carveoutConfig = shape.carveout_percent;

  cudaOccResult result{};
  if (cudaOccMaxActiveBlocksPerMultiprocessor(&result, &gpu, &function, &state, shape.block,
                                              shape.shared_bytes) != CUDA_OCC_SUCCESS ||
      result.activeBlocksPerMultiprocessor <= 0) {
    return std::nullopt;
  }
  const bool clustered = shape.cluster_size > 1 && shape.max_active_clusters > 0;
  const std::int64_t wave_blocks =
      clustered ? std::int64_t{shape.max_active_clusters} * shape.cluster_size
                : std::int64_t{result.activeBlocksPerMultiprocessor} * gpu.numSms;
  return Occupancy{.blocks_per_sm = result.activeBlocksPerMultiprocessor,
                   .wave_blocks = wave_blocks,
                   .waves = static_cast<double>(shape.grid) / static_cast<double>(wave_blocks),
                   .limit = limit_name(result.limitingFactors)};
}

double idle_share(double waves) { return std::max(0.0, 1 - (waves / whole_waves(waves))); }

double wave_model_speedup(double waves, int tasks, int streams) {
  const int longest_queue = (tasks + streams - 1) / streams;
  const double shared = std::max(whole_waves(tasks * waves), longest_queue * whole_waves(waves));
  return tasks * whole_waves(waves) / shared;
}

}  // namespace tailwave
