// A program before its rewrite: four CUB sorts on the default stream, with one scratch buffer.
//   nvcc -std=c++20 -O3 -arch=native four_sorts.cu -o four-sorts
//   tailwave replay --range sort -- ./four-sorts KEYS PASSES
// four_streams.cu is the same work after it.
#include <nvtx3/nvToolsExt.h>
#include <thrust/device_vector.h>
#include <thrust/tabulate.h>

#include <array>
#include <cstdio>
#include <cub/device/device_radix_sort.cuh>
#include <string>

struct Scrambled {
  unsigned seed;

  __device__ unsigned operator()(unsigned i) const {
    i = (i + seed) * 2654435761U;
    return (i ^ (i >> 15)) * 2246822519U;
  }
};

int main(int argc, char** argv) try {
  const int count = argc > 1 ? std::stoi(argv[1]) : 10'000'000;
  const int passes = argc > 2 ? std::stoi(argv[2]) : 100;
  std::array<thrust::device_vector<unsigned>, 4> keys;
  std::array<thrust::device_vector<unsigned>, 4> sorted;
  for (unsigned i = 0; i < 4; ++i) {
    keys[i].resize(count);
    sorted[i].resize(count);
    thrust::tabulate(keys[i].begin(), keys[i].end(), Scrambled{i << 28});
  }
  std::size_t bytes = 0;
  const auto sort = [&](int i, void* scratch) {
    cub::DeviceRadixSort::SortKeys(scratch, bytes, keys[i].data().get(), sorted[i].data().get(),
                                   count);
  };
  sort(0, nullptr);
  thrust::device_vector<char> scratch(bytes);

  for (int pass = 0; pass < passes; ++pass) {
    for (int i = 0; i < 4; ++i) {
      nvtxRangePushA("sort");
      sort(i, scratch.data().get());
      nvtxRangePop();
    }
    cudaDeviceSynchronize();
  }
  std::printf("%s\n", cudaGetErrorString(cudaGetLastError()));
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
