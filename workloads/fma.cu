#include <cmath>

#include "tailwave/tasks.hpp"
#include "workloads/builtin.hpp"
#include "workloads/data.cuh"
#include "workloads/grid_tasks.cuh"

namespace tailwave {
namespace {

// Threads draw on few distinct inputs, so that the host can afford an exact reference.
constexpr int distinct_inputs = 8;
constexpr int chains = 4;
constexpr float factor = 1.0000001F;

/// Four independent chains keep the arithmetic units full at any occupancy.
__host__ __device__ float fma_chains(float seed, float multiplier, int rounds) {
  float x[chains];
  for (int c = 0; c < chains; ++c) {
    x[c] = seed + static_cast<float>(c);
  }
#ifdef __CUDA_ARCH__
#pragma unroll 32
#endif
  for (int round = 0; round < rounds; ++round) {
    for (float& value : x) {
      value = fmaf(value, multiplier, seed);
    }
  }
  return (x[0] + x[1]) + (x[2] + x[3]);
}

__global__ void fused_multiply_add(BlockHooks hooks, const float* input, float* output,
                                   float multiplier, int rounds) {
  hooks.enter();
  const std::size_t i = thread_index();
  output[i] = fma_chains(input[i % distinct_inputs], multiplier, rounds);
  hooks.leave();
}

struct WrongSum {
  const float* output;
  float expected[distinct_inputs];

  __device__ bool operator()(std::size_t i) const {
    return output[i] != expected[i % distinct_inputs];
  }
};

class FmaTask : public GridTask {
 public:
  FmaTask(const Setup& setup, int index, int count = 1)
      : GridTask(plan_grid(setup.arguments, count, kernel())),
        rounds_(static_cast<int>(setup.arguments.count("fmas") / chains)),
        input_(random_array<float>(distinct_inputs, index, setup.stream)),
        output_(static_cast<std::size_t>(grid.blocks) * grid.threads),
        reference_{.output = output_.data()} {
    constexpr double slowest_sm_rate = 64e9;
    respect_watchdog(static_cast<double>(output_.size()) * rounds_ * chains /
                     (slowest_sm_rate * device_attribute(cudaDevAttrMultiProcessorCount)));
    for (int i = 0; i < distinct_inputs; ++i) {
      reference_.expected[i] = fma_chains(random_value<float>(index, i), factor, rounds_);
    }
  }

  static const void* kernel() { return reinterpret_cast<const void*>(fused_multiply_add); }

  void enqueue(int /*step*/, cudaStream_t stream) {
    launch(fused_multiply_add, stream, input_.data(), output_.data(), factor, rounds_);
  }

  void spoil(cudaStream_t stream) { spoil_array(output_, stream); }

  bool correct(cudaStream_t stream) { return sum_over(output_.size(), reference_, stream) == 0; }

 private:
  int rounds_;
  DeviceArray<float> input_;
  DeviceArray<float> output_;
  WrongSum reference_;
};

}  // namespace

WorkloadInfo fma_workload() {
  return {.name = "fma",
          .summary = "Arithmetic-bound: fused multiply-adds in registers",
          .parameters = with_grid({{.name = "fmas",
                                    .help = "Multiply-adds in a thread",
                                    .fallback = "65536",
                                    .min = chains,
                                    .max = 1e8}}),
          .create = make_grid_tasks<FmaTask>};
}

}  // namespace tailwave
