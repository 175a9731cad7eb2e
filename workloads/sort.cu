#include <cub/device/device_radix_sort.cuh>

#include "workloads/builtin.hpp"
#include "workloads/cub_task.cuh"
#include "workloads/sorted.cuh"

namespace tailwave {
namespace {

template <class T, bool Pairs>
class RadixSort {
 public:
  RadixSort(const Setup& setup, int index)
      : count_(task_size(setup, index)),
        keys_(random_array<T>(count_, 2ULL * index, setup.stream)),
        values_(random_array<T>(Pairs ? count_ : 0, (2ULL * index) + 1, setup.stream)),
        sorted_keys_(count_),
        sorted_values_(values_.size()) {}

  cudaError_t run(void* storage, std::size_t& bytes, cudaStream_t stream) {
    constexpr int bits = sizeof(T) * CHAR_BIT;
    return with_count(count_, [&](auto count) {
      if constexpr (Pairs) {
        return cub::DeviceRadixSort::SortPairs(storage, bytes, keys_.data(), sorted_keys_.data(),
                                               values_.data(), sorted_values_.data(), count, 0,
                                               bits, stream);
      } else {
        return cub::DeviceRadixSort::SortKeys(storage, bytes, keys_.data(), sorted_keys_.data(),
                                              count, 0, bits, stream);
      }
    });
  }

  void spoil(cudaStream_t stream) {
    spoil_array(sorted_keys_, stream);
    if constexpr (Pairs) {
      spoil_array(sorted_values_, stream);
    }
  }

  bool correct(cudaStream_t stream) {
    return is_sorted_copy<T>({keys_.data(), values_.data()},
                             {sorted_keys_.data(), sorted_values_.data()}, count_, stream);
  }

 private:
  std::size_t count_;
  DeviceArray<T> keys_;
  DeviceArray<T> values_;
  DeviceArray<T> sorted_keys_;
  DeviceArray<T> sorted_values_;
};

template <class T>
std::unique_ptr<Workload> create_typed(const Setup& setup, bool pairs) {
  return pairs ? make_tasks<CubTask<RadixSort<T, true>>>(setup)
               : make_tasks<CubTask<RadixSort<T, false>>>(setup);
}

std::unique_ptr<Workload> create(const Setup& setup) {
  const std::string& type = setup.arguments.text("type");
  const bool pairs = type.ends_with("pairs");
  return type.starts_with("u32") ? create_typed<std::uint32_t>(setup, pairs)
                                 : create_typed<std::uint64_t>(setup, pairs);
}

}  // namespace

WorkloadInfo sort_workload() {
  return {.name = "sort",
          .summary = "cub::DeviceRadixSort on random keys",
          .parameters = with_size("Keys", "1M",
                                  {{.name = "type",
                                    .help = "The keys; pairs add a value of the same width",
                                    .type = Parameter::Type::choice,
                                    .fallback = "u32",
                                    .choices = {"u32", "u64", "u32-pairs", "u64-pairs"}}}),
          .create = create};
}

}  // namespace tailwave
