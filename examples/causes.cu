// Independent tasks on streams, with one planted reason for not overlapping.
//   nvcc -std=c++20 -O3 -arch=native causes.cu -o causes
//   tailwave trace --range hotspot -- ./causes host-sync
#include <nvtx3/nvToolsExt.h>

#include <array>
#include <cstdio>
#include <map>
#include <string>
#include <vector>

constexpr int tasks = 4;
constexpr int rounds = 4;
constexpr long long long_cycles = 600'000;
constexpr std::size_t copy_bytes = 1 << 20;

// Each Variant is a kernel of its own, which the driver loads when it is first launched.
template <int Variant>
__global__ void work(long long cycles) {
  for (const long long start = clock64(); clock64() - start < cycles;) {
  }
}

std::array<cudaStream_t, 32> streams;
cudaEvent_t event;
char* device_data;
std::vector<char> pageable(copy_bytes);

// A few blocks: four of these fit the GPU side by side.
void launch(cudaStream_t stream) { work<0><<<4, 256, 0, stream>>>(long_cycles); }

// Each entry queues one task.
const std::map<std::string, void (*)(int)> plants = {
    {"none", [](int task) { launch(streams[task]); }},
    {"one-stream", [](int) { launch(streams[0]); }},
    {"default-stream",
     [](int task) {
       launch(streams[task]);
       work<0><<<1, 1>>>(0);
     }},
    {"host-sync",
     [](int task) {
       launch(streams[task]);
       cudaStreamSynchronize(streams[task]);
     }},
    {"allocation",
     [](int task) {
       void* scratch = nullptr;
       cudaMalloc(&scratch, copy_bytes);
       launch(streams[task]);
       cudaFree(scratch);
     }},
    {"pageable-copy",
     [](int task) {
       launch(streams[task]);
       cudaMemcpyAsync(pageable.data(), device_data, copy_bytes, cudaMemcpyDeviceToHost,
                       streams[task]);
     }},
    {"event-wait",
     [](int task) {
       cudaStreamWaitEvent(streams[task], event);
       launch(streams[task]);
       cudaEventRecord(event, streams[task]);
     }},
    {"launch-bound",
     [](int task) {
       for (int i = 0; i < 50; ++i) {
         work<0><<<1, 32, 0, streams[task]>>>(0);
       }
     }},
    {"gpu-full", [](int task) { work<0><<<8192, 1024, 0, streams[task]>>>(long_cycles / 30); }},
    // Chains of kernels on 32 streams, which share the 8 hardware queues of a default process.
    {"connections",
     [](int task) {
       for (int i = 0; i < 32; ++i) {
         work<0><<<1, 32, 0, streams[(8 * task) + (i / 4)]>>>(long_cycles);
       }
     }},
    {"lazy-loading", [](int task) {
       constexpr std::array kernels = {work<1>, work<2>, work<3>, work<4>};
       kernels[task]<<<4, 256, 0, streams[task]>>>(long_cycles * 4);
     }}};

int main(int argc, char** argv) {
  if (argc != 2 || !plants.contains(argv[1])) {
    std::fputs("Give one of:", stderr);
    for (const auto& [name, plant] : plants) {
      std::fprintf(stderr, " %s", name.c_str());
    }
    std::fputs("\n", stderr);
    return 2;
  }
  const std::string cause = argv[1];
  for (cudaStream_t& stream : streams) {
    cudaStreamCreate(&stream);
  }
  cudaEventCreateWithFlags(&event, cudaEventDisableTiming);
  cudaMalloc(&device_data, copy_bytes);
  work<0><<<1, 1>>>(0);
  cudaDeviceSynchronize();

  nvtxRangePushA("hotspot");
  const bool once = cause == "lazy-loading" || cause == "connections";
  for (int i = 0; i < tasks * (once ? 1 : rounds); ++i) {
    plants.at(cause)(i % tasks);
  }
  cudaDeviceSynchronize();
  nvtxRangePop();

  const cudaError_t status = cudaGetLastError();
  std::puts(cudaGetErrorString(status));
  return status == cudaSuccess ? 0 : 1;
}
