#pragma once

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

}  // namespace tailwave
