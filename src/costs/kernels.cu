#include <algorithm>

#include "costs/kernels.hpp"
#include "tailwave/global_timer.cuh"

namespace tailwave {
namespace {

/// Every GPU's SM holds a whole number of these, so a wave of them takes all of its threads.
constexpr int block_threads = 256;

__global__ void do_nothing() {}

__global__ void set_flag(volatile int* flag) {
  *flag = 1;
  __threadfence_system();
}

__global__ void hold_slot(Ns length_ns, Op* stamp) {
  if (threadIdx.x == 0) {
    const Ns start = global_timer_ns();
    Ns now = start;
    while (now - start < length_ns) {
      now = global_timer_ns();
    }
    if (stamp != nullptr) {
      stamp->start = start;
      stamp->end = now;
    }
  }
  __syncthreads();
}

void launch_holding(cudaStream_t stream, int blocks, Ns length_ns, Op* stamp = nullptr) {
  hold_slot<<<blocks, block_threads, 0, stream>>>(length_ns, stamp);
  check(cudaGetLastError());
}

}  // namespace

void launch_empty(cudaStream_t stream) {
  do_nothing<<<1, 1, 0, stream>>>();
  check(cudaGetLastError());
}

void launch_signal(cudaStream_t stream, volatile int* flag) {
  set_flag<<<1, 1, 0, stream>>>(flag);
  check(cudaGetLastError());
}

void launch_small(cudaStream_t stream, Ns length_ns) { launch_holding(stream, 1, length_ns); }

void launch_filling(cudaStream_t stream, Ns length_ns, int waves) {
  static const int wave_blocks = device_attribute(cudaDevAttrMultiProcessorCount) *
                                 device_attribute(cudaDevAttrMaxThreadsPerMultiProcessor) /
                                 block_threads;
  launch_holding(stream, waves * wave_blocks, length_ns / waves);
}

void load_kernels() {
  const PinnedArray<int> flag(1);
  launch_empty(nullptr);
  launch_signal(nullptr, flag.data());
  launch_filling(nullptr, 1);
  check(cudaDeviceSynchronize());
}

void StampedKernels::launch(cudaStream_t stream, Ns length_ns) {
  if (used_ == stamps_.size()) {
    throw RunError("more kernels were launched than there are stamps");
  }
  launch_holding(stream, 1, length_ns, stamps_.data() + used_++);
}

std::vector<Op> StampedKernels::collect() {
  std::vector<Op> kernels(used_);
  used_ = 0;
  check(cudaDeviceSynchronize());
  check(cudaMemcpy(kernels.data(), stamps_.data(), kernels.size() * sizeof(Op),
                   cudaMemcpyDeviceToHost));
  for (Op& kernel : kernels) {
    kernel = {.start = kernel.start, .end = kernel.end};
  }
  std::ranges::sort(kernels, {}, &Op::start);
  return kernels;
}

}  // namespace tailwave
