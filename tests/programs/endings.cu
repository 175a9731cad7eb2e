// Keeps the GPU's queue full of 5 ms kernels for two seconds, prints how many have finished, and
// ends as its argument says. A thread and a forked child take part. With "slowly" it runs a long
// kernel, pauses, and runs a short one.
#include <nvtx3/nvToolsExt.h>
#include <sys/wait.h>
#include <unistd.h>

#include <chrono>
#include <csignal>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <string>
#include <thread>

#include "tailwave/global_timer.cuh"

__global__ void busy(volatile int* finished, std::int64_t ns = 5'000'000) {
  for (const auto start = tailwave::global_timer_ns(); tailwave::global_timer_ns() - start < ns;) {
  }
  *finished = *finished + 1;
}

int main(int /*argc*/, char** argv) {
  nvtxRangePushA("opened before CUDA");
  int* finished = nullptr;
  cudaMallocHost(&finished, sizeof(int));
  *finished = 0;
  if (fork() == 0) {
    nvtxRangePushA("in the child");
    std::exit(0);
  }
  wait(nullptr);

  const std::string ending = argv[1];
  if (ending == "slowly") {
    busy<<<1, 1>>>(finished, 3'000'000'000);
    cudaDeviceSynchronize();
    std::this_thread::sleep_for(std::chrono::seconds(3));
    busy<<<1, 1>>>(finished);
    return cudaDeviceSynchronize();
  }
  const int kernels = ending == "return" ? 400 : 1'000'000;
  std::thread launcher([&] {
    for (int i = 0; i < kernels; ++i) {
      busy<<<1, 1>>>(finished);
    }
    cudaDeviceSynchronize();
  });
  if (ending == "return") {
    launcher.join();
  } else {
    std::this_thread::sleep_for(std::chrono::seconds(2));
  }
  std::printf("%d\n", *static_cast<volatile int*>(finished));
  std::fflush(stdout);
  if (ending == "_exit") {
    _exit(7);
  }
  if (ending != "return") {
    std::raise(ending == "kill" ? SIGKILL : SIGSEGV);
  }
  return 0;
}
