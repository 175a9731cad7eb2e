#include <cub/device/device_reduce.cuh>
#include <cub/device/device_scan.cuh>

#include "workloads/builtin.hpp"
#include "workloads/cub_task.cuh"
#include "workloads/segmented.hpp"
#include "workloads/summed.cuh"

namespace tailwave {
namespace {

struct WrongPrefix {
  const std::uint32_t* input;
  const std::uint32_t* output;

  __device__ bool operator()(std::size_t i) const {
    return output[i] != (i == 0 ? 0 : output[i - 1]) + input[i];
  }
};

template <bool Prefixes>
class Sum {
 public:
  Sum(const Setup& setup, int index)
      : input_(random_array<std::uint32_t>(task_size(setup, index), index, setup.stream)),
        output_(Prefixes ? input_.size() : 1) {}

  cudaError_t run(void* storage, std::size_t& bytes, cudaStream_t stream) {
    return with_count(input_.size(), [&](auto count) {
      if constexpr (Prefixes) {
        return cub::DeviceScan::InclusiveSum(storage, bytes, input_.data(), output_.data(), count,
                                             stream);
      } else {
        return cub::DeviceReduce::Sum(storage, bytes, input_.data(), output_.data(), count, stream);
      }
    });
  }

  void spoil(cudaStream_t stream) { spoil_array(output_, stream); }

  bool correct(cudaStream_t stream) {
    if constexpr (Prefixes) {
      return sum_over(input_.size(), WrongPrefix{input_.data(), output_.data()}, stream) == 0;
    } else {
      return is_sum(output_.data(), input_.data(), input_.size(), stream);
    }
  }

 private:
  DeviceArray<std::uint32_t> input_;
  DeviceArray<std::uint32_t> output_;
};

}  // namespace

WorkloadInfo reduce_workload() {
  return {.name = "reduce",
          .summary = "cub::DeviceReduce::Sum",
          .parameters = with_size("32-bit integers", "1M"),
          .create = make_segmentable<CubTask<Sum<false>>, segmented_reduce>};
}

WorkloadInfo scan_workload() {
  return {.name = "scan",
          .summary = "cub::DeviceScan::InclusiveSum",
          .parameters = with_size("32-bit integers", "1M"),
          .create = make_tasks<CubTask<Sum<true>>>};
}

}  // namespace tailwave
