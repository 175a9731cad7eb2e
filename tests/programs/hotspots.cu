// hotspots CASE [PASSES [THEN]]: four "task" ranges a pass, with a trait that replay must cope
// with.
#include <nvtx3/nvToolsExt.h>
#include <unistd.h>

#include <array>
#include <cstdio>
#include <cstdlib>
#include <map>
#include <string>

#include "tailwave/global_timer.cuh"

constexpr int count = 4096;
constexpr std::size_t bytes = count * sizeof(float);

// Every kernel takes this long on a few blocks, so that four streams gain nearly 4x.
__device__ int take_time() {
  for (const auto start = tailwave::global_timer_ns();
       tailwave::global_timer_ns() - start < 100'000;) {
  }
  return static_cast<int>((blockIdx.x * blockDim.x) + threadIdx.x);
}

__global__ void fill(float* out, float seed) {
  const int i = take_time();
  out[i] = seed + (1 / static_cast<float>(i + 1));
}
__global__ void step(const float* in, float* out) {
  const int i = take_time();
  out[i] = (in[i] * 1.5F) + 1;
}
// The padding after `n` holds whatever the host's stack did.
struct Padded {
  int n;
  float* out;
};
__global__ void padded(Padded arguments) {
  arguments.out[take_time()] = static_cast<float>(arguments.n);
}
__global__ void add_up(const float* in, float* total) {
  const int i = take_time();
  atomicAdd(total + (i % 4), in[i] * static_cast<float>(i));
}
__global__ void through_table(float* const* table, int task) {
  table[task][take_time()] = static_cast<float>(task);
}
__global__ void forever(const volatile float* in) {
  while (in[0] != 0) {
  }
}

template <class... Parameters, class... Arguments>
void launch(void (*kernel)(Parameters...), Arguments... arguments) {
  kernel<<<count / 256, 256>>>(arguments...);
}

std::array<float*, 4> in;
std::array<float*, 4> out;
float* scratch;
float* weights;
float* managed;
float* pinned;
float** table;
int pass = 0;
std::array<float, count> host;

const std::map<std::string, void (*)(int)> cases = {
    {"plain", [](int t) { launch(step, in[t], out[t]); }},
    {"scratch",
     [](int t) {
       launch(step, in[t], scratch);
       launch(step, scratch, out[t]);
     }},
    {"pool",
     [](int t) {
       float* temporary = nullptr;
       cudaMallocAsync(&temporary, bytes, nullptr);
       launch(step, in[t], temporary);
       launch(step, temporary, out[t]);
       cudaFreeAsync(temporary, nullptr);
     }},
    {"copies",
     [](int t) {
       host.fill(static_cast<float>(t));
       cudaMemcpyAsync(scratch, host.data(), bytes, cudaMemcpyHostToDevice);
       cudaMemset2DAsync(scratch, 256, 0, 64, 8);
       cudaMemcpy2DAsync(scratch, 512, in[t], 256, 64, 8, cudaMemcpyDeviceToDevice);
       launch(step, scratch, scratch);
       cudaMemcpy(out[t], scratch, bytes, cudaMemcpyDeviceToDevice);
     }},
    {"attributes",
     [](int t) {
       int major = 0;
       cudaDeviceGetAttribute(&major, cudaDevAttrComputeCapabilityMajor, 0);
       cudaLaunchAttribute cluster{.id = cudaLaunchAttributeClusterDimension,
                                   .val = {.clusterDim = {2, 1, 1}}};
       const cudaLaunchConfig_t config{count / 256, 256,      0,
                                       nullptr,     &cluster, major >= 9 ? 1U : 0U};
       cudaLaunchKernelEx(&config, step, in[t], out[t]);
       std::array<void*, 2> arguments = {static_cast<void*>(&out[t]), static_cast<void*>(&out[t])};
       cudaLaunchCooperativeKernel(reinterpret_cast<void*>(step), count / 256, 256,
                                   arguments.data());
     }},
    {"atomics",
     [](int t) {
       cudaMemsetAsync(out[t], 0, 16);
       launch(add_up, in[t], out[t]);
     }},
    {"padding",
     [](int t) {
       std::array<float*, 2> stale = {t % 2 == 0 ? weights : pinned, out[t]};
       std::array<void*, 1> arguments = {static_cast<void*>(stale.data())};
       cudaLaunchKernel(reinterpret_cast<void*>(padded), count / 256, 256, arguments.data());
     }},
    {"varying", [](int t) { step<<<1 + ((t + pass) % 16), 256>>>(in[t], out[t]); }},
    {"children",
     [](int t) {
       for (int child = 0; child < 2; ++child) {
         nvtxRangePushA("half");
         launch(step, in[t], out[t]);
         nvtxRangePop();
       }
     }},
    {"pauses", [](int t) { launch(step, in[t], out[t]); }},
    {"table", [](int t) { launch(through_table, table, t); }},
    {"read-back",
     [](int t) {
       launch(step, in[t], out[t]);
       cudaMemcpy(host.data(), out[t], bytes, cudaMemcpyDeviceToHost);
     }},
    {"stream-value",
     [](int t) {
       void* function = nullptr;
       cudaGetDriverEntryPointByVersion("cuStreamWriteValue32", &function, 12000,
                                        cudaEnableDefault);
       launch(step, in[t], out[t]);
       if (function != nullptr) {
         reinterpret_cast<int (*)(void*, void*, unsigned, unsigned)>(function)(nullptr, scratch, 1,
                                                                               0);
       }
     }},
    {"managed", [](int t) { launch(step, managed, out[t]); }},
    {"hang", [](int t) { forever<<<1, 1>>>(in[t]); }}};

int main(int argc, char** argv) {
  const std::string name = argv[1];
  const long passes = argc > 2 ? std::strtol(argv[2], nullptr, 10) : 60;
  float seed = 0;
  const auto allocate = [&](float*& array, std::size_t size = bytes) {
    cudaMalloc(&array, size);
    launch(fill, array, ++seed);
  };
  allocate(weights, std::size_t{64} << 20);
  allocate(scratch);
  for (float*& array : in) {
    allocate(array);
  }
  for (float*& array : out) {
    allocate(array);
  }
  if (name == "managed") {
    cudaMallocManaged(&managed, bytes);
  }
  cudaMalloc(&table, sizeof out);
  cudaMemcpy(static_cast<void*>(table), static_cast<const void*>(out.data()), sizeof out,
             cudaMemcpyHostToDevice);
  cudaMallocHost(&pinned, bytes);

  for (; pass < passes; ++pass) {
    for (int t = 0; t < 4; ++t) {
      nvtxRangePushA("task");
      cases.at(name)(t);
      nvtxRangePop();
      if (name == "pauses") {
        usleep(2000);
      }
    }
    cudaDeviceSynchronize();
  }
  const std::string then = argc > 3 ? argv[3] : "";
  if (then == "reset") {
    cudaDeviceReset();
  }
  while (then == "work") {
    launch(fill, scratch, 0.0F);
  }
  std::printf("the program's result: %s\n", cudaGetErrorString(cudaGetLastError()));
  return 0;
}
