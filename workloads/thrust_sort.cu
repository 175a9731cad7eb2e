#include <thrust/execution_policy.h>
#include <thrust/sort.h>

#include <utility>

#include "workloads/builtin.hpp"
#include "workloads/sorted.cuh"
#include "workloads/task_size.hpp"

namespace tailwave {
namespace {

/// Keeps its block between sorts. It serves one task, whose sorts never overlap each other.
struct CachingAllocator {
  using value_type = char;

  char* allocate(std::ptrdiff_t bytes) {
    if (std::cmp_less(block.size(), bytes)) {
      block = DeviceArray<char>(bytes);
    }
    return block.data();
  }

  void deallocate(char* /*memory*/, std::size_t /*bytes*/) {}

  DeviceArray<char> block;
};

class ThrustSortTask : public TaskDefaults {
 public:
  ThrustSortTask(const Setup& setup, int index)
      : synchronizes_(setup.arguments.text("policy") == "default"),
        keys_(random_array<std::uint32_t>(task_size(setup, index), index, setup.stream)),
        sorted_(keys_.size()) {}

  static int steps() { return 2; }

  /// Thrust sorts in place. The copy gives every iteration the same unsorted keys.
  void enqueue(int step, cudaStream_t stream) {
    std::uint32_t* const first = sorted_.data();
    if (step == 0) {
      check(cudaMemcpyAsync(first, keys_.data(), keys_.bytes(), cudaMemcpyDeviceToDevice, stream));
    } else if (synchronizes_) {
      thrust::sort(thrust::cuda::par.on(stream), first, first + sorted_.size());
    } else {
      thrust::sort(thrust::cuda::par_nosync(cache_).on(stream), first, first + sorted_.size());
    }
  }

  void spoil(cudaStream_t stream) { spoil_array(sorted_, stream); }

  bool correct(cudaStream_t stream) {
    return is_sorted_copy<std::uint32_t>({keys_.data(), nullptr}, {sorted_.data(), nullptr},
                                         keys_.size(), stream);
  }

  std::string obstacle(Launch launch) const {
    return synchronizes_ && launch != Launch::live
               ? "Thrust's default policy allocates and synchronizes in every call"
               : "";
  }

  std::int64_t scratch_bytes() const { return static_cast<std::int64_t>(cache_.block.bytes()); }

 private:
  bool synchronizes_;
  DeviceArray<std::uint32_t> keys_;
  DeviceArray<std::uint32_t> sorted_;
  CachingAllocator cache_;
};

}  // namespace

WorkloadInfo thrust_sort_workload() {
  return {
      .name = "thrust-sort",
      .summary = "A device copy of 32-bit keys, then thrust::sort",
      .parameters = with_size("Keys", "1M",
                              {{.name = "policy",
                                .help = "par.on(stream), or par_nosync with a caching allocator",
                                .type = Parameter::Type::choice,
                                .fallback = "default",
                                .choices = {"default", "nosync"}}}),
      .create = make_tasks<ThrustSortTask>};
}

}  // namespace tailwave
