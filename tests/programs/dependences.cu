// dependences CASE: a loop of "task" ranges that hand data on, or only seem to, in many ways.
#include <cooperative_groups.h>
#include <nvtx3/nvToolsExt.h>

#include <array>
#include <chrono>
#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "tailwave/global_timer.cuh"

constexpr int blocks = 32;
constexpr int count = blocks * 256;
constexpr std::size_t bytes = count * sizeof(float);
using Byte = std::uint8_t;

struct Stages {
  float* data[5];  // NOLINT(modernize-avoid-c-arrays)
};
__constant__ Stages stages;
__constant__ float factor;
__managed__ float estimate;

// Every kernel takes this long on a few blocks, so that four streams gain nearly 4x.
__device__ int take_time(unsigned ns = 100'000) {
  for (const auto start = tailwave::global_timer_ns(); tailwave::global_timer_ns() - start < ns;) {
  }
  return static_cast<int>((blockIdx.x * blockDim.x) + threadIdx.x);
}

/// Between 0 and 1.
__global__ void fill(float* out, unsigned seed) {
  const int i = take_time(0);
  const unsigned mixed = (i + (seed * 977)) * 2654435761U;
  out[i] = static_cast<float>(((mixed ^ (mixed >> 13)) * 40503U) >> 20) / 4096;
}
__global__ void step(const float* in, float* out, unsigned ns = 100'000) {
  const int i = take_time(ns);
  out[i] = in[i] + 1;
}
template <class T>
__global__ void threshold(const float* in, T* mask, std::size_t stride) {
  const int i = take_time();
  mask[i * stride] = in[i] > 0.5F;
}
__global__ void select(const bool* mask, const float* in, float* out) {
  const int i = take_time();
  out[i] = mask[i] ? in[i] : 0;
}
__global__ void inner_differences(const Byte* in, Byte* out) {
  if (const int i = take_time(); i > 0 && i < count - 1) {
    out[i] = in[i + 1] ^ in[i - 1];
  }
}
__global__ void sift(const float* in, const int* length, float* out, int* out_length) {
  if (const int i = take_time(); i < *length && in[i] > 0.05F) {
    out[atomicAdd(out_length, 1)] = in[i];
  }
}
__global__ void next_stage(int stage) {
  const int i = take_time();
  stages.data[stage + 1][i] = stages.data[stage][i] + 1;
}
__global__ void scale(const float* in, float* out) {
  const int i = take_time();
  out[i] = in[i] * factor;
}
__global__ void refine(float* out, float before) {
  const int i = take_time();
  out[i] = before;
  if (i == 0) {
    estimate = before + 1;
  }
}
struct [[gnu::packed]] Unaligned {
  int tag;
  const float* in;
  float* out;
};
__global__ void packed_step(Unaligned arguments) {
  const int i = take_time();
  arguments.out[i] = arguments.in[i] + 1;
}
__global__ void reverse(const float* first, const float* last, float* out) {
  if (const int i = take_time(); first + i < last) {
    out[i] = last[-1 - i];
  }
}
template <class T>
__global__ void tally(const float* in, T* bins, T weight) {
  const int i = take_time();
  atomicAdd(bins + (static_cast<int>(in[i] * 16) % 16), weight);
}
__global__ void take_ticket(int* counter, float* out) {
  if (take_time() == 0) {
    out[0] = static_cast<float>(atomicAdd(counter, 1));
  }
}
__global__ void paint(const float* layer, float* frame) {
  if (const int i = take_time(); layer[i] > 0.4F) {
    frame[i] = layer[i];
  }
}
__global__ void add(const float* in, float* total) {
  const int i = take_time();
  total[i] += in[i];
}
__global__ void raise_to(const float* in, float* best) {
  const int i = take_time();
  best[i] = fmaxf(best[i], in[i]);
}
__global__ void mirror(const float* in, float* half_way, float* out) {
  const int i = take_time();
  half_way[i] = in[i];
  cooperative_groups::this_grid().sync();
  out[i] = half_way[count - 1 - i];
}
__global__ void gather(const int* starts, const float* values, float* out) {
  const int i = take_time();
  out[i] = 0;
  for (int j = starts[i]; j < starts[i + 1]; ++j) {
    out[i] += values[j];
  }
}
__global__ void sample(cudaTextureObject_t texture, float* out) {
  const int i = take_time();
  out[i] = tex1Dfetch<float>(texture, i);
}
__global__ void saturate(float* out) {
  auto value = static_cast<float>(take_time(0));
  for (int i = 0; i < 8000; ++i) {
    value = (value * 0.999F) + 1;
  }
  out[take_time(0)] = value;
}

#define LAUNCH(kernel, ...) kernel<<<blocks, 256, 0, stream>>>(__VA_ARGS__)

template <class T>
T* zeros(std::size_t length = count) {
  T* memory = nullptr;
  cudaMalloc(&memory, length * sizeof(T));
  cudaMemset(memory, 0, length * sizeof(T));
  return memory;
}

template <class T>
T* on_gpu(const std::vector<T>& values) {
  T* const memory = zeros<T>(values.size());
  cudaMemcpy(memory, values.data(), values.size() * sizeof(T), cudaMemcpyHostToDevice);
  return memory;
}

cudaTextureObject_t texture_of(float* memory) {
  cudaResourceDesc resource{.resType = cudaResourceTypeLinear};
  resource.res.linear = {memory, cudaCreateChannelDesc<float>(), bytes};
  const cudaTextureDesc sampling{};
  cudaTextureObject_t texture = 0;
  cudaCreateTextureObject(&texture, &resource, &sampling, nullptr);
  return texture;
}

void compute_for(std::chrono::microseconds time) {
  for (const auto end = std::chrono::steady_clock::now() + time;
       std::chrono::steady_clock::now() < end;) {
  }
}

std::array<float*, 4> x;
std::array<float*, 4> y;
std::array<cudaStream_t, 4> streams;
std::array<cudaTextureObject_t, 4> textures;
cudaStream_t stream;
float* pinned;
float* large;
int* numbers;
int* starts;
bool* mask;
int pass = 0;

float* previous(int t) { return t == 0 ? x[0] : y[t - 1]; }
Byte* as_bytes(float* memory) { return reinterpret_cast<Byte*>(memory); }

void set_factor(float value) {
  *pinned = value;
  cudaMemcpyToSymbolAsync(factor, pinned, sizeof value, 0, cudaMemcpyHostToDevice);
}

/// One graph, which each task points at its own buffers before it launches it.
void launch_updated_graph(const float* in, float* out) {
  static cudaGraphExec_t executable = nullptr;
  static cudaGraphNode_t node = nullptr;
  unsigned ns = 100'000;
  std::array<void*, 3> arguments = {static_cast<void*>(&in), static_cast<void*>(&out), &ns};
  const cudaKernelNodeParams launch{reinterpret_cast<void*>(step), blocks, 256, 0,
                                    arguments.data()};
  if (cudaGraph_t graph = nullptr; executable == nullptr) {
    cudaGraphCreate(&graph, 0);
    cudaGraphAddKernelNode(&node, graph, nullptr, 0, &launch);
    cudaGraphInstantiate(&executable, graph);
  }
  cudaGraphExecKernelNodeSetParams(executable, node, &launch);
  cudaGraphLaunch(executable, stream);
}

using Task = void (*)(int);

const std::map<std::string, Task> dependent = {
    {"chain", [](int t) { LAUNCH(step, previous(t), y[t]); }},
    {"mask_bool",
     [](int t) { t == 0 ? LAUNCH(threshold, x[0], mask, 1) : LAUNCH(select, mask, x[t], y[t]); }},
    {"blur_edges",
     [](int t) {
       t % 2 == 0 ? LAUNCH(threshold, x[t], as_bytes(y[t]), 1)
                  : LAUNCH(inner_differences, as_bytes(y[t - 1]), as_bytes(y[t]));
     }},
    {"worklist",
     [](int t) {
       cudaMemsetAsync(numbers + t + 1, 0, sizeof(int));
       LAUNCH(sift, previous(t), t == 0 ? starts + 1000 : numbers + t, y[t], numbers + t + 1);
     }},
    {"const_pointers", [](int t) { LAUNCH(next_stage, t); }},
    {"const_upload",
     [](int t) {
       LAUNCH(scale, x[t], y[t]);
       if (t == 0) {
         set_factor(static_cast<float>(pass));
       }
     }},
    {"const_each",
     [](int t) {
       const auto value = static_cast<float>(t);
       cudaMemcpyToSymbolAsync(factor, &value, sizeof value, 0, cudaMemcpyHostToDevice);
       LAUNCH(scale, x[t], y[t]);
     }},
    {"packed", [](int t) { LAUNCH(packed_step, Unaligned{t, previous(t), y[t]}); }},
    {"clear_then_count",
     [](int t) {
       t == 0 ? void(cudaMemsetAsync(numbers, 0, 64 * sizeof(int)))
              : LAUNCH(tally, x[t], numbers + (16L * t), 1);
     }},
    {"layers", [](int t) { LAUNCH(paint, x[t], y[0]); }},
    {"accumulate", [](int t) { LAUNCH(add, x[t], y[0]); }},
    {"running_max", [](int t) { LAUNCH(raise_to, x[t], y[0]); }},
    {"atomics_reader",
     [](int t) { t == 0 ? LAUNCH(step, x[0], y[0]) : LAUNCH(tally, y[0], y[t], 0.1F); }},
    {"tickets", [](int t) { LAUNCH(take_ticket, numbers, y[t]); }},
    {"managed_scalar",
     [](int t) {
       LAUNCH(refine, y[t], t == 0 ? 0 : estimate);
       cudaStreamSynchronize(stream);
     }},
    {"texture_chain",
     [](int t) { t == 0 ? LAUNCH(step, x[0], y[0]) : LAUNCH(sample, textures[0], x[t]); }},
    {"through_the_host",
     [](int t) {
       cudaMemcpyAsync(x[t], pinned, bytes, cudaMemcpyHostToDevice);
       LAUNCH(step, x[t], y[t]);
       cudaMemcpyAsync(pinned, y[t], bytes, cudaMemcpyDeviceToHost);
     }},
    {"graph_chain", [](int t) { launch_updated_graph(previous(t), y[t]); }},
    {"between_chain", [](int t) { LAUNCH(step, x[t], y[t]); }}};

const std::map<std::string, Task> others = {
    {"independent", [](int t) { LAUNCH(step, x[t], y[t]); }},
    {"histogram", [](int t) { LAUNCH(tally, x[t], numbers, 1); }},
    {"sync_in_range",
     [](int t) {
       LAUNCH(step, x[t], y[t]);
       cudaStreamSynchronize(stream);
     }},
    {"own_atomics", [](int t) { LAUNCH(tally, x[t], y[t], 0.1F); }},
    {"const_per_frame", [](int t) { LAUNCH(scale, x[t], y[t]); }},
    {"interleaved", [](int t) { LAUNCH(threshold, x[t], as_bytes(y[0]) + t, 4); }},
    {"in_place", [](int t) { LAUNCH(add, x[t], y[t]); }},
    {"end_pointers", [](int t) { LAUNCH(reverse, x[t], x[t] + count, y[t]); }},
    {"cooperative",
     [](int t) {
       float* half_way = large + (std::ptrdiff_t{t} * count);
       std::array<void*, 3> arguments = {static_cast<void*>(&x[t]), static_cast<void*>(&half_way),
                                         static_cast<void*>(&y[t])};
       cudaLaunchCooperativeKernel(reinterpret_cast<void*>(mirror), blocks, 256, arguments.data());
     }},
    {"texture_elsewhere", [](int t) { LAUNCH(step, x[t], y[t], 100'000 + textures[t]); }},
    {"texture_input", [](int t) { LAUNCH(sample, textures[t], x[t]); }},
    {"csr", [](int t) { LAUNCH(gather, starts, large, y[t]); }},
    {"arena16", [](int t) { LAUNCH(step, x[t], large + (std::ptrdiff_t{t} << 30)); }},
    {"slices128",
     [](int t) { LAUNCH(step, x[t % 4], large + (std::ptrdiff_t{t} * count), 20'000); }},
    {"war", [](int t) { t == 1 ? LAUNCH(step, x[1], x[0]) : LAUNCH(step, x[t], y[t]); }},
    {"zero_copy", [](int t) { LAUNCH(step, pinned + (std::ptrdiff_t{t} * count), y[t]); }},
    {"graphs", [](int t) { launch_updated_graph(x[t], y[t]); }},
    {"between_own", [](int t) { LAUNCH(step, x[t], y[t]); }},
    {"host_in_range",
     [](int t) {
       compute_for(std::chrono::microseconds(500));
       LAUNCH(step, x[t], y[t]);
     }},
    {"small_warmup",
     [](int t) {
       const int grid = pass > 2 ? 16384 : 8;
       saturate<<<grid, 256>>>(large + (std::ptrdiff_t{t} << 22));
     }},
    {"already_on_streams",
     [](int t) { step<<<blocks, 256, 0, streams[t]>>>(x[t], y[t], 1'000'000); }}};

void set_up(const std::string& name) {
  for (int t = 0; t < 4; ++t) {
    x[t] = zeros<float>();
    y[t] = zeros<float>();
    textures[t] = texture_of(y[t]);
    cudaStreamCreateWithFlags(&streams[t], cudaStreamNonBlocking);
  }
  cudaMallocHost(&pinned, 4 * bytes);
  cudaMalloc(&large, name == "arena16" ? std::size_t{16} << 30 : std::size_t{64} << 20);
  numbers = zeros<int>();
  mask = zeros<bool>();
  std::vector<int> rows(count + 1);
  for (int row = 0; row <= count; ++row) {
    rows[row] = 3 * row;
  }
  starts = on_gpu(rows);
  const Stages all{{x[0], y[0], y[1], y[2], y[3]}};
  cudaMemcpyToSymbol(stages, &all, sizeof all);
}

int main(int /*argc*/, char** argv) {
  const std::string name = argv[1];
  const Task task = (dependent.contains(name) ? dependent : others).at(name);
  set_up(name);
  for (; pass < 200; ++pass) {
    if (name == "const_per_frame") {
      set_factor(static_cast<float>(pass));
    }
    for (int t = 0; t < 4; ++t) {
      LAUNCH(fill, x[t], (4 * pass) + t);
    }
    cudaDeviceSynchronize();
    for (int t = 0; t < (name == "slices128" ? 128 : 4); ++t) {
      nvtxRangePushA("task");
      task(t);
      nvtxRangePop();
      if (name.starts_with("between")) {
        LAUNCH(step, y[t], x[name == "between_own" ? t : (t + 1) % 4], 0);
      }
    }
    cudaDeviceSynchronize();
  }
  return cudaGetLastError() == cudaSuccess ? 0 : 1;
}
