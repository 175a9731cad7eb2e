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

__device__ float hidden;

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
__global__ void between(const float* first, const float* last, float* out) {
  const int i = take_time();
  out[i] = first[i] + static_cast<float>(last - first);
}
__global__ void count_on(const int* in, int* out) {
  if (take_time() == 0) {
    *out = *in + 2;
  }
}
__global__ void raise_flag(const float* in, int* flag) {
  if (const float value = in[take_time()]; value < 0 || value > 1000) {
    *flag = 1;
  }
}
// Writes only where the input is small, which the real one never is.
__global__ void keep_small(const float* in, float* out) {
  if (const int i = take_time(); in[i] < 1) {
    out[i] = in[i];
  }
}
// Sets one byte of a word, and leaves the others as it finds them.
__global__ void set_digit(const float* in, unsigned* word) {
  if (take_time() == 0) {
    *word = (*word << 8) | static_cast<unsigned>(in[0]);
  }
}
__global__ void use_digit(const unsigned* word, float* out) {
  out[take_time()] = static_cast<float>(*word & 0xff);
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
// `other` moves the result by less than float atomics may.
__global__ void nudge(const float* in, const float* other, float* out) {
  const int i = take_time();
  out[i] = in[i] + (1e-4F * other[i]);
}
__global__ void through_table(float* const* table) { table[1][take_time()] = table[0][0]; }
__global__ void through_variable(const float* in, float* out, bool stores) {
  if (const int i = take_time(); !stores) {
    out[i] = hidden;
  } else if (i == 0) {
    hidden = in[0] + in[1] + in[2] + in[3];
  }
}
__global__ void forever(const volatile float* in) {
  while (in[0] != 0) {
  }
}

template <class... Parameters, class... Arguments>
void launch(void (*kernel)(Parameters...), Arguments... arguments) {
  kernel<<<count / 256, 256>>>(arguments...);
}

std::array<float*, 5> in;
std::array<float*, 4> out;
float* scratch;
float* weights;
float* managed;
float* pinned;
float** table;
int* flags;
cudaStream_t side;
int pass = 0;
std::array<float, count> host;

unsigned* digits() { return reinterpret_cast<unsigned*>(scratch); }

const std::map<std::string, void (*)(int)> cases = {
    {"plain", [](int t) { launch(step, in[t], out[t]); }},
    {"weights", [](int t) { launch(step, weights, out[t]); }},
    {"in-place", [](int t) { launch(step, in[t], in[t]); }},
    {"end-pointer", [](int t) { launch(between, in[t], in[t] + count, out[t]); }},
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
    {"sparse-writes", [](int t) { launch(t % 2 == 0 ? step : keep_small, in[t], scratch); }},
    {"leftovers",
     [](int t) {
       launch(set_digit, in[t], digits());
       launch(use_digit, digits(), out[t]);
     }},
    {"accumulator",
     [](int t) {
       launch(set_digit, in[t], digits());
       launch(step, in[t], out[t]);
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
    {"chain", [](int t) { launch(step, in[t], in[t + 1]); }},
    {"one-link", [](int t) { launch(step, t == 3 ? out[1] : in[t], out[t]); }},
    {"faint-link",
     [](int t) {
       if (t < 2) {
         launch(nudge, in[t], t == 0 ? weights : out[0], out[t]);
       } else {
         cases.at("atomics")(t);
       }
     }},
    {"scalar-chain",
     [](int t) {
       launch(count_on, reinterpret_cast<int*>(scratch) + t,
              reinterpret_cast<int*>(scratch) + t + 1);
     }},
    {"variable", [](int t) { launch(through_variable, in[t], out[t], t == 0); }},
    {"quiet-flag",
     [](int t) { t == 0 ? launch(step, in[0], out[0]) : launch(raise_flag, out[0], flags + t); }},
    {"table", [](int) { launch(through_table, table); }},
    {"read-back",
     [](int t) {
       launch(step, in[t], out[t]);
       cudaMemcpy(host.data(), out[t], bytes, cudaMemcpyDeviceToHost);
     }},
    {"two-streams",
     [](int t) {
       launch(step, in[t], out[t]);
       step<<<1, 256, 0, side>>>(in[t], scratch);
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
  const std::array pointers = {in[0], out[0]};
  cudaMalloc(&table, sizeof pointers);
  cudaMemcpy(static_cast<void*>(table), static_cast<const void*>(pointers.data()), sizeof pointers,
             cudaMemcpyHostToDevice);
  cudaStreamCreate(&side);
  cudaMallocHost(&pinned, bytes);
  cudaMalloc(&flags, 16);
  cudaMemset(flags, 0, 16);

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
  while (then == "work" || then == "sleep") {
    then == "work" ? launch(fill, scratch, 0.0F) : void(usleep(1000));
  }
  std::printf("the program's result: %s\n", cudaGetErrorString(cudaGetLastError()));
  return 0;
}
