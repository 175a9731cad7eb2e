#pragma once

#include <vector>

#include "tailwave/cuda.hpp"
#include "tailwave/trace.hpp"

namespace tailwave {

void launch_empty(cudaStream_t stream);

/// Sets `*flag`, in pinned memory, as its first act.
void launch_signal(cudaStream_t stream, volatile int* flag);

/// One block that spins for this long.
void launch_small(cudaStream_t stream, Ns length_ns);

/// Whole waves of spinning blocks, which leave no slot free for about this long.
void launch_filling(cudaStream_t stream, Ns length_ns, int waves = 1);

/// Runs each kernel once, so that no measurement meets a lazy load. Creates no stream.
void load_kernels();

/// Small kernels that note their own start and end on the GPU's clock, with no CUPTI.
class StampedKernels {
 public:
  explicit StampedKernels(int most) : stamps_(most) {}

  void launch(cudaStream_t stream, Ns length_ns);

  /// Waits for the GPU, and hands over the kernels since the last call, sorted by start.
  std::vector<Op> collect();

 private:
  DeviceArray<Op> stamps_;
  std::size_t used_ = 0;
};

}  // namespace tailwave
