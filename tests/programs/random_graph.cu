// random-graph SEED: a loop of four "task" ranges with random operations on one array. It prints
// a line for each operation, with each access as "r", "w" or "u", first byte, count and stride.
#include <nvtx3/nvToolsExt.h>

#include <cstdio>
#include <cstdlib>
#include <functional>
#include <random>
#include <vector>

namespace {

using Byte = unsigned char;
constexpr int array_bytes = 1 << 16;

struct Part {
  int begin;
  int count;
  int stride;
};

__constant__ Byte* hidden_base;

/// Without an argument, it finds the array through a constant.
__global__ void mix(Byte* base, Part from, Part to) {
  base = base != nullptr ? base : hidden_base;
  __shared__ unsigned sum;
  sum = 0;
  __syncthreads();
  for (int i = static_cast<int>(threadIdx.x); i < from.count; i += 128) {
    atomicAdd(&sum, base[from.begin + (i * from.stride)]);
  }
  __syncthreads();
  for (int i = static_cast<int>(threadIdx.x); i < to.count; i += 128) {
    base[to.begin + (i * to.stride)] = static_cast<Byte>(sum + i);
  }
}

__global__ void count_up(unsigned* counters) { atomicAdd(counters + threadIdx.x, 1); }

void print(char access, const Part& part) {
  std::printf(" %c %d %d %d", access, part.begin, part.count, part.stride);
}

std::function<void()> random_operation(std::mt19937& random, Byte* base) {
  const auto below = [&](int limit) { return static_cast<int>(random() % limit); };
  const auto part = [&](int stride) {
    const int count = 1 + below(3000);
    return Part{below(array_bytes - (count * stride)), count, stride};
  };
  const int kind = below(6);
  if (kind == 0) {
    const Part to = part(1);
    print('w', to);
    return [=] { cudaMemsetAsync(base + to.begin, 0, to.count); };
  }
  if (kind == 1) {
    const int count = 1 + below(3000);
    const Part from{below((array_bytes / 2) - count), count, 1};
    const Part to{(array_bytes / 2) + below((array_bytes / 2) - count), count, 1};
    print('r', from);
    print('w', to);
    return [=] { cudaMemcpyAsync(base + to.begin, base + from.begin, count, cudaMemcpyDefault); };
  }
  if (kind == 2) {
    const Part counters{4 * below((array_bytes / 4) - 1024), 4096, 1};
    print('u', counters);
    return [=] { count_up<<<1, 1024>>>(reinterpret_cast<unsigned*>(base + counters.begin)); };
  }
  const Part from = part(1 + below(5));
  const Part to = part(1 + below(5));
  print('r', from);
  print('w', to);
  return [=] { mix<<<1, 128>>>(kind == 3 ? nullptr : base, from, to); };
}

}  // namespace

int main(int /*argc*/, char** argv) {
  std::mt19937 random(std::strtoul(argv[1], nullptr, 10));
  Byte* base = nullptr;
  cudaMalloc(&base, array_bytes);
  cudaMemset(base, 0, array_bytes);
  cudaMemcpyToSymbol(hidden_base, static_cast<const void*>(&base), sizeof base);
  constexpr int per_task = 12;
  std::vector<std::function<void()>> operations;
  for (int i = 0; i < 4 * per_task; ++i) {
    operations.push_back(random_operation(random, base));
    std::puts("");
  }
  std::fflush(stdout);
  for (int pass = 0; pass < 3; ++pass) {
    for (int task = 0; task < 4; ++task) {
      nvtxRangePushA("task");
      for (int i = 0; i < per_task; ++i) {
        operations[(task * per_task) + i]();
      }
      nvtxRangePop();
    }
    cudaDeviceSynchronize();
  }
}
