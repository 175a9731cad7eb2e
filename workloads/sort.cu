#include <cub/device/device_radix_sort.cuh>

#include "workloads/builtin.hpp"
#include "workloads/cub_task.cuh"
#include "workloads/segmented.hpp"
#include "workloads/sorted.cuh"

namespace tailwave {
namespace {

template <class T, bool Pairs>
class RadixSort : public SortArrays<T, Pairs> {
 public:
  RadixSort(const Setup& setup, int index)
      : SortArrays<T, Pairs>(task_size(setup, index), index, setup.stream) {}

  cudaError_t run(void* storage, std::size_t& bytes, cudaStream_t stream) {
    constexpr int bits = sizeof(T) * CHAR_BIT;
    return with_count(this->keys.size(), [&](auto count) {
      if constexpr (Pairs) {
        return cub::DeviceRadixSort::SortPairs(storage, bytes, this->keys.data(),
                                               this->sorted_keys.data(), this->values.data(),
                                               this->sorted_values.data(), count, 0, bits, stream);
      } else {
        return cub::DeviceRadixSort::SortKeys(storage, bytes, this->keys.data(),
                                              this->sorted_keys.data(), count, 0, bits, stream);
      }
    });
  }

  bool correct(cudaStream_t stream) { return this->sorted(0, this->keys.size(), stream); }
};

std::unique_ptr<Workload> create(const Setup& setup) {
  return with_sort_type(setup, [&]<class T, bool Pairs>(SortType<T, Pairs>) {
    return make_segmentable<CubTask<RadixSort<T, Pairs>>, segmented_sort>(setup);
  });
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
