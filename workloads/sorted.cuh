#pragma once

#include "tailwave/tasks.hpp"
#include "workloads/data.cuh"

namespace tailwave {

/// Keys, and their values where `values` is not null.
template <class T>
struct SortItems {
  const T* keys;
  const T* values;

  /// Summed over all items, this does not depend on their order.
  __device__ std::uint64_t operator()(std::size_t i) const {
    return mix(mix(keys[i]) + (values != nullptr ? values[i] : 0));
  }
};

template <class T>
struct OutOfOrder {
  const T* keys;

  __device__ bool operator()(std::size_t i) const { return i > 0 && keys[i - 1] > keys[i]; }
};

/// Whether `output` is in order and holds the items of `input`, each key with its own value.
template <class T>
bool is_sorted_copy(SortItems<T> input, SortItems<T> output, std::size_t count,
                    cudaStream_t stream) {
  return sum_over(count, OutOfOrder<T>{output.keys}, stream) == 0 &&
         sum_over(count, input, stream) == sum_over(count, output, stream);
}

/// The inputs and outputs of a sort.
template <class T, bool Pairs>
struct SortArrays {
  SortArrays(std::size_t count, int index, cudaStream_t stream)
      : keys(random_array<T>(count, 2ULL * index, stream)),
        values(random_array<T>(Pairs ? count : 0, (2ULL * index) + 1, stream)),
        sorted_keys(count),
        sorted_values(values.size()) {}

  void spoil(cudaStream_t stream) {
    spoil_array(sorted_keys, stream);
    if constexpr (Pairs) {
      spoil_array(sorted_values, stream);
    }
  }

  bool sorted(std::size_t start, std::size_t count, cudaStream_t stream) const {
    return is_sorted_copy<T>(
        {keys.data() + start, Pairs ? values.data() + start : nullptr},
        {sorted_keys.data() + start, Pairs ? sorted_values.data() + start : nullptr}, count,
        stream);
  }

  DeviceArray<T> keys;
  DeviceArray<T> values;
  DeviceArray<T> sorted_keys;
  DeviceArray<T> sorted_values;
};

template <class T, bool Pairs>
struct SortType {};

/// Calls `create` with the SortType that the parameter `type` names.
template <class Create>
std::unique_ptr<Workload> with_sort_type(const Setup& setup, Create create) {
  const std::string& type = setup.arguments.text("type");
  if (type.ends_with("pairs")) {
    return type.starts_with("u32") ? create(SortType<std::uint32_t, true>())
                                   : create(SortType<std::uint64_t, true>());
  }
  return type.starts_with("u32") ? create(SortType<std::uint32_t, false>())
                                 : create(SortType<std::uint64_t, false>());
}

}  // namespace tailwave
