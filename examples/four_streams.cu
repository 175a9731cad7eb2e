// Sorts four arrays with CUB, first on one stream and then on four.
//   nvcc -std=c++20 -O3 -arch=native four_streams.cu && ./a.out 1000000
#include <thrust/device_vector.h>
#include <thrust/sort.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <cstdio>
#include <cub/device/device_radix_sort.cuh>
#include <random>
#include <stdexcept>
#include <string>
#include <vector>

void check(cudaError_t status) {
  if (status != cudaSuccess) {
    throw std::runtime_error(cudaGetErrorString(status));
  }
}

struct Sort {
  thrust::device_vector<unsigned> keys, sorted;
  thrust::device_vector<char> scratch;  // Its own: sorts that overlap cannot share one.
  cudaStream_t stream = nullptr;
  cudaEvent_t event = nullptr;

  // With no scratch yet, CUB only says how much it needs.
  std::size_t enqueue(cudaStream_t on) {
    std::size_t bytes = scratch.size();
    check(cub::DeviceRadixSort::SortKeys(scratch.data().get(), bytes, keys.data().get(),
                                         sorted.data().get(), static_cast<int>(keys.size()), 0, 32,
                                         on));
    return bytes;
  }
};

// To the caller this is all work on sorts[0].stream, and the host never waits.
void sort_on_streams(std::array<Sort, 4>& sorts) {
  check(cudaEventRecord(sorts[0].event, sorts[0].stream));
  for (int i = 1; i < 4; ++i) {  // Fork.
    check(cudaStreamWaitEvent(sorts[i].stream, sorts[0].event));
  }
  for (Sort& sort : sorts) {
    sort.enqueue(sort.stream);
  }
  for (int i = 1; i < 4; ++i) {  // Join.
    check(cudaEventRecord(sorts[i].event, sorts[i].stream));
    check(cudaStreamWaitEvent(sorts[0].stream, sorts[i].event));
  }
}

template <class Work>
double median_us(cudaStream_t stream, Work work) {
  std::array<double, 101> times{};
  for (double& time : times) {
    const auto start = std::chrono::steady_clock::now();
    work();
    check(cudaStreamSynchronize(stream));
    time =
        std::chrono::duration<double, std::micro>(std::chrono::steady_clock::now() - start).count();
  }
  std::ranges::sort(times);
  return times[times.size() / 2];
}

int main(int argc, char** argv) try {
  std::vector<unsigned> host(argc > 1 ? std::stoi(argv[1]) : 1'000'000);
  std::mt19937 random;
  std::array<Sort, 4> sorts;
  // Allocate everything first: cudaMalloc and cudaFree can make all streams wait.
  for (Sort& sort : sorts) {
    std::ranges::generate(host, std::ref(random));
    sort.keys = host;
    sort.sorted.resize(host.size());
    sort.scratch.resize(sort.enqueue(nullptr));
    // Non-blocking, or any work on the default stream would line the streams up again.
    check(cudaStreamCreateWithFlags(&sort.stream, cudaStreamNonBlocking));
    check(cudaEventCreateWithFlags(&sort.event, cudaEventDisableTiming));
  }
  check(cudaDeviceSynchronize());

  cudaStream_t origin = sorts[0].stream;
  const double streams_us = median_us(origin, [&] { sort_on_streams(sorts); });
  const bool sorted = std::ranges::all_of(
      sorts, [](Sort& sort) { return thrust::is_sorted(sort.sorted.begin(), sort.sorted.end()); });
  const double serial_us = median_us(origin, [&] {
    for (Sort& sort : sorts) {
      sort.enqueue(origin);
    }
  });
  std::printf("serial %.0f us, four streams %.0f us: %.2fx\n", serial_us, streams_us,
              serial_us / streams_us);
  return sorted ? 0 : 1;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
