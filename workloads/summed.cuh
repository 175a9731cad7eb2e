#pragma once

#include "workloads/data.cuh"

namespace tailwave {

struct Element {
  const std::uint32_t* data;

  __device__ std::uint32_t operator()(std::size_t i) const { return data[i]; }
};

/// Sums of 32-bit integers wrap exactly, so they do not depend on the order of addition.
inline bool is_sum(const std::uint32_t* sum, const std::uint32_t* terms, std::size_t count,
                   cudaStream_t stream) {
  return static_cast<std::uint32_t>(sum_over(count, Element{terms}, stream)) ==
         sum_over(1, Element{sum}, stream);
}

}  // namespace tailwave
