// Streams that do not overlap, for reasons that people have reported: stalls CASE [fixed].
// After one step of warm-up, eight run inside the range "hotspot".
#include <nvtx3/nvToolsExt.h>

#include <array>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <map>
#include <string>
#include <thread>
#include <vector>

#include "tailwave/cuda.hpp"
#include "tailwave/global_timer.cuh"

namespace {

using tailwave::check;

constexpr int tasks = 4;
constexpr std::size_t bytes = 8 << 20;
constexpr int task_us = 300;

__global__ void linger(int microseconds) {
  const auto start = tailwave::global_timer_ns();
  while (tailwave::global_timer_ns() - start < 1000L * microseconds) {
  }
}

__global__ void touch(char* memory) {
  for (std::size_t i = (blockIdx.x * blockDim.x) + threadIdx.x; i < bytes / 64;
       i += std::size_t{gridDim.x} * blockDim.x) {
    ++memory[64 * i];
  }
}

struct Task {
  cudaStream_t stream = nullptr;
  cudaStream_t neighbour = nullptr;
  bool fixed = false;
  tailwave::OwnedEvent event = tailwave::make_event(cudaEventDefault);
  tailwave::DeviceArray<char> device{bytes};
  tailwave::PinnedArray<char> pinned{bytes};
  std::vector<char> pageable = std::vector<char>(bytes);
  char* managed = nullptr;

  void work(int microseconds = task_us) const { linger<<<8, 128, 0, stream>>>(microseconds); }
  char* host() { return fixed ? pinned.data() : pageable.data(); }
  void copy(void* to, const void* from, std::size_t size = bytes) const {
    check(cudaMemcpyAsync(to, from, size, cudaMemcpyDefault, stream));
  }
};

// JuliaGPU/CUDA.jl#2654: an array's last stream is synchronized before another may use it.
void handed_over(Task& task) {
  if (!task.fixed) {
    check(cudaStreamSynchronize(task.neighbour));
  }
  task.work();
}

// BVLC/caffe#2798: an empty kernel on the default stream follows each group's work.
void empty_kernel(Task& task) {
  task.work();
  linger<<<1, 1, 0, task.fixed ? task.stream : nullptr>>>(0);
}

// NVIDIA-Genomics-Research/GenomeWorks#481: memory is pinned for each copy.
void registered(Task& task) {
  if (!task.fixed) {
    check(cudaHostRegister(task.host(), bytes, cudaHostRegisterDefault));
  }
  task.copy(task.device.data(), task.host());
  task.work();
  if (!task.fixed) {
    check(cudaHostUnregister(task.host()));
  }
}

// NVIDIA/cuCollections#727: a count of eight bytes comes back to pageable memory.
void counted(Task& task) {
  task.work();
  task.copy(task.host(), task.device.data(), 8);
}

// pytorch/tensorpipe#259: each transfer allocates a pinned buffer.
void staged(Task& task) {
  const tailwave::PinnedArray<char> own =
      task.fixed ? tailwave::PinnedArray<char>() : tailwave::PinnedArray<char>(bytes / 8);
  task.work();
  task.copy(task.fixed ? task.pinned.data() : own.data(), task.device.data(), bytes / 8);
}

void timed(Task& task) {
  check(cudaEventRecord(task.event.get(), task.fixed ? task.stream : nullptr));
  task.work();
}

void called_back(Task& task) {
  const auto slow = [](void*) { std::this_thread::sleep_for(std::chrono::microseconds(task_us)); };
  for (int round = 0; round < 3; ++round) {
    task.work();
    check(cudaLaunchHostFunc(task.stream, task.fixed ? +[](void*) {} : +slow, nullptr));
  }
}

void faulting(Task& task) {
  if (task.managed == nullptr) {
    check(cudaMallocManaged(&task.managed, bytes));
  }
  if (!task.fixed) {
    std::memset(task.managed, 0, bytes);
  }
  touch<<<16, 256, 0, task.stream>>>(task.managed);
  task.work();
}

void cooperative(Task& task) {
  int microseconds = task_us;
  std::array<void*, 1> arguments = {&microseconds};
  const int blocks = tailwave::device_attribute(cudaDevAttrMultiProcessorCount) * 9 / 8;
  check(task.fixed
            ? cudaLaunchKernel(linger, blocks, 1024, arguments.data(), 0, task.stream)
            : cudaLaunchCooperativeKernel(linger, blocks, 1024, arguments.data(), 0, task.stream));
}

void pooled(Task& task) {
  void* scratch = nullptr;
  if (!task.fixed) {
    check(cudaMallocAsync(&scratch, 12 * bytes, task.stream));
  }
  task.work();
  if (!task.fixed) {
    check(cudaFreeAsync(scratch, task.stream));
  }
}

void long_queue(Task& task) {
  for (int kernel = 0; kernel < (task.fixed ? 200 : 2500); ++kernel) {
    task.work(15);
  }
}

void plain(Task& task) { task.work(); }

}  // namespace

int main(int argc, char** argv) try {
  const std::map<std::string, void (*)(Task&)> cases = {
      {"handed-over", handed_over}, {"empty-kernel", empty_kernel},
      {"registered", registered},   {"counted", counted},
      {"staged", staged},           {"timed", timed},
      {"called-back", called_back}, {"faulting", faulting},
      {"cooperative", cooperative}, {"pooled", pooled},
      {"long-queue", long_queue},   {"blocking", plain}};
  const std::vector<std::string> words(argv + 1, argv + argc);
  const bool fixed = words.size() > 1;
  if (words.at(0) == "blocking" && !fixed) {
    setenv("CUDA_LAUNCH_BLOCKING", "1", 1);
  }
  std::array<Task, tasks> all;
  for (Task& task : all) {
    check(cudaStreamCreate(&task.stream));
    task.fixed = fixed;
  }
  for (int step = 0; step <= (words[0] == "long-queue" ? 1 : 8); ++step) {
    if (step == 1) {
      nvtxRangePushA("hotspot");
    }
    for (int task = 0; task < tasks; ++task) {
      all.at(task).neighbour = all.at((task + tasks - 1) % tasks).stream;
      cases.at(words[0])(all.at(task));
    }
    check(cudaDeviceSynchronize());
  }
  nvtxRangePop();
} catch (const std::exception& error) {
  std::fprintf(stderr, "stalls: %s\n", error.what());
  return 1;
}
