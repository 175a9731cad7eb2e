// Launches COUNT one-block kernels on four streams. Prints the time a launch and the peak memory.
#include <sys/resource.h>

#include <array>
#include <chrono>
#include <cstdio>
#include <cstdlib>

__global__ void tiny() {}

int main(int argc, char** argv) {
  const long count = argc > 1 ? std::strtol(argv[1], nullptr, 10) : 300'000;
  std::array<cudaStream_t, 4> streams{};
  for (cudaStream_t& stream : streams) {
    cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
  }
  tiny<<<1, 32, 0, streams[0]>>>();
  cudaDeviceSynchronize();

  const auto start = std::chrono::steady_clock::now();
  for (long i = 1; i < count; ++i) {
    tiny<<<1, 32, 0, streams[i % streams.size()]>>>();
  }
  const cudaError_t status = cudaDeviceSynchronize();
  const std::chrono::duration<double, std::micro> time = std::chrono::steady_clock::now() - start;

  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  std::printf("launch_us %.3f peak_mib %ld\n", time.count() / static_cast<double>(count - 1),
              usage.ru_maxrss / 1024);
  return status == cudaSuccess ? 0 : 1;
}
