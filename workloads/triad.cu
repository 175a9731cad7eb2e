#include "workloads/builtin.hpp"
#include "workloads/data.cuh"
#include "workloads/grid_tasks.cuh"
#include "workloads/task_size.hpp"

namespace tailwave {
namespace {

constexpr float scale = 3;

__global__ void triad(BlockHooks hooks, float* a, const float* b, const float* c,
                      std::size_t count) {
  hooks.enter();
  for (std::size_t i = thread_index(); i < count; i += thread_count()) {
    a[i] = fmaf(scale, c[i], b[i]);
  }
  hooks.leave();
}

/// Works from the seeds, so it also notices damaged inputs.
struct WrongElement {
  const float* a;
  std::uint64_t seed;

  __device__ bool operator()(std::size_t i) const {
    return a[i] != fmaf(scale, random_value<float>(seed + 1, i), random_value<float>(seed, i));
  }
};

std::size_t total_size(const Setup& setup, int index, int count) {
  std::size_t total = 0;
  for (int task = index; task < index + count; ++task) {
    total += task_size(setup, task);
  }
  return total;
}

class TriadTask : public GridTask {
 public:
  TriadTask(const Setup& setup, int index, int count = 1)
      : GridTask({.blocks = static_cast<int>(blocks_for(total_size(setup, index, count))),
                  .threads = default_block,
                  .wave_blocks = wave_blocks(kernel(), default_block)}),
        seed_(2ULL * index),
        a_(total_size(setup, index, count)),
        b_(random_array<float>(a_.size(), seed_, setup.stream)),
        c_(random_array<float>(a_.size(), seed_ + 1, setup.stream)) {}

  static const void* kernel() { return reinterpret_cast<const void*>(triad); }

  void enqueue(int /*step*/, cudaStream_t stream) {
    launch(triad, stream, a_.data(), b_.data(), c_.data(), a_.size());
  }

  void spoil(cudaStream_t stream) { spoil_array(a_, stream); }

  bool correct(cudaStream_t stream) {
    return sum_over(a_.size(), WrongElement{a_.data(), seed_}, stream) == 0;
  }

 private:
  std::uint64_t seed_;
  DeviceArray<float> a_;
  DeviceArray<float> b_;
  DeviceArray<float> c_;
};

}  // namespace

WorkloadInfo triad_workload() {
  return {.name = "triad",
          .summary = "Bandwidth-bound: a = b + 3c",
          .parameters = with_size("Floats", "10M"),
          .create = make_grid_tasks<TriadTask>};
}

}  // namespace tailwave
