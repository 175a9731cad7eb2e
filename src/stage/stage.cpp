#include "stage/stage.hpp"

#include <limits>

namespace tailwave {

Stage::Stage(const CaptureFile& from)
    : file(from), capture(from.capture), memory(from), code(from), host(from) {
  check(cudaDeviceSetLimit(cudaLimitStackSize, capture.stack_bytes));
  check(cudaDeviceSetLimit(cudaLimitMallocHeapSize, capture.heap_bytes));
  int device = 0;
  cudaMemPool_t pool = nullptr;
  std::uint64_t kept = std::numeric_limits<std::uint64_t>::max();
  check(cudaGetDevice(&device));
  check(cudaDeviceGetDefaultMemPool(&pool, device));
  check(cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &kept));

  std::vector<Extent> extents(capture.allocations.size());
  std::ranges::transform(capture.allocations, extents.begin(), &Allocation::extent);
  for (const Module& module : capture.modules) {
    std::ranges::transform(module.variables, std::back_inserter(extents), &Variable::extent);
  }
  present = bytes_of(extents);
  create_textures(from);
  rewind();
}

}  // namespace tailwave
