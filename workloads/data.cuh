#pragma once

#include <algorithm>
#include <cstdint>
#include <type_traits>

#include "tailwave/cuda.hpp"

// Random inputs, and the reduction that checks outputs on the GPU. Neither uses CUB, so the
// reference is independent of what it checks.
namespace tailwave {

/// The SplitMix64 finaliser.
__host__ __device__ inline std::uint64_t mix(std::uint64_t x) {
  x += 0x9e3779b97f4a7c15;
  x = (x ^ (x >> 30)) * 0xbf58476d1ce4e5b9;
  x = (x ^ (x >> 27)) * 0x94d049bb133111eb;
  return x ^ (x >> 31);
}

/// Element i of an array: uniform bits, or a float in [0, 1).
template <class T>
__host__ __device__ T random_value(std::uint64_t seed, std::size_t i) {
  const std::uint64_t bits = mix(mix(seed) + i);
  if constexpr (std::is_floating_point_v<T>) {
    return static_cast<T>(bits >> 40) * T{0x1p-24};
  } else {
    return static_cast<T>(bits);
  }
}

__device__ inline std::size_t thread_index() {
  return (std::size_t{blockIdx.x} * blockDim.x) + threadIdx.x;
}

__device__ inline std::size_t thread_count() { return std::size_t{gridDim.x} * blockDim.x; }

inline constexpr int default_block = 256;

inline unsigned blocks_for(std::size_t items, std::size_t most = 0x7fffffff) {
  return static_cast<unsigned>(std::min((items + default_block - 1) / default_block, most));
}

template <class T>
__global__ void fill_random(T* data, std::size_t count, std::uint64_t seed) {
  for (std::size_t i = thread_index(); i < count; i += thread_count()) {
    data[i] = random_value<T>(seed, i);
  }
}

template <class T>
void randomise(T* data, std::size_t count, std::uint64_t seed, cudaStream_t stream) {
  if (count > 0) {
    fill_random<<<blocks_for(count, 4096), default_block, 0, stream>>>(data, count, seed);
    check(cudaGetLastError());
  }
}

template <class T>
DeviceArray<T> random_array(std::size_t count, std::uint64_t seed, cudaStream_t stream) {
  DeviceArray<T> array(count);
  randomise(array.data(), count, seed, stream);
  return array;
}

template <class Term>
__global__ void add_terms(Term term, std::size_t count, unsigned long long* total) {
  unsigned long long sum = 0;
  for (std::size_t i = thread_index(); i < count; i += thread_count()) {
    sum += term(i);
  }
  for (int offset = 16; offset > 0; offset /= 2) {
    sum += __shfl_down_sync(~0U, sum, offset);
  }
  if (threadIdx.x % 32 == 0) {
    atomicAdd(total, sum);
  }
}

/// term(0) + ... + term(count - 1), modulo 2^64. Waits for the stream.
template <class Term>
std::uint64_t sum_over(std::size_t count, Term term, cudaStream_t stream) {
  // Allocating and freeing it for each call would take longer than most checks.
  static auto* const total = new DeviceArray<unsigned long long>(1);
  check(cudaMemsetAsync(total->data(), 0, total->bytes(), stream));
  add_terms<<<blocks_for(count, 1024), default_block, 0, stream>>>(term, count, total->data());
  check(cudaGetLastError());
  std::uint64_t sum = 0;
  check(cudaMemcpyAsync(&sum, total->data(), sizeof sum, cudaMemcpyDeviceToHost, stream));
  check(cudaStreamSynchronize(stream));
  return sum;
}

}  // namespace tailwave
