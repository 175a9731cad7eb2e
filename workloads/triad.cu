#include "workloads/builtin.hpp"
#include "workloads/data.cuh"
#include "workloads/task_size.hpp"

namespace tailwave {
namespace {

constexpr float scale = 3;

__global__ void triad(float* a, const float* b, const float* c, std::size_t count) {
  for (std::size_t i = thread_index(); i < count; i += thread_count()) {
    a[i] = fmaf(scale, c[i], b[i]);
  }
}

/// Works from the seeds, so it also notices damaged inputs.
struct WrongElement {
  const float* a;
  std::uint64_t seed;

  __device__ bool operator()(std::size_t i) const {
    return a[i] != fmaf(scale, random_value<float>(seed + 1, i), random_value<float>(seed, i));
  }
};

class TriadTask : public TaskDefaults {
 public:
  TriadTask(const Setup& setup, int index)
      : seed_(2ULL * index),
        a_(task_size(setup, index)),
        b_(random_array<float>(a_.size(), seed_, setup.stream)),
        c_(random_array<float>(a_.size(), seed_ + 1, setup.stream)) {}

  void enqueue(int /*step*/, cudaStream_t stream) {
    triad<<<blocks_for(a_.size()), default_block, 0, stream>>>(a_.data(), b_.data(), c_.data(),
                                                               a_.size());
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
          .create = make_tasks<TriadTask>};
}

}  // namespace tailwave
