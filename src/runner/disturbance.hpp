#pragma once

#include "tailwave/cuda.hpp"
#include "tailwave/trace.hpp"

namespace tailwave {

/// Measures how much of the GPU's time goes to other processes. A GPU gives each process time
/// slices of a millisecond or two, so a kernel that only reads the clock sees the others as jumps.
class DisturbanceProbe {
 public:
  DisturbanceProbe() : lost_ns_(1) {}

  /// Takes about 5 ms, and waits for the stream.
  double foreign_share(cudaStream_t stream);

 private:
  PinnedArray<Ns> lost_ns_;
};

}  // namespace tailwave
