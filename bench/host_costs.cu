// Plain timing loops over the calls that `tailwave costs` measures, to check it against. It shares
// no code with it. Prints the median of 21 loops of 200 calls, in microseconds a call.
#include <algorithm>
#include <array>
#include <chrono>
#include <cstdio>

namespace {

constexpr int calls = 200;

__global__ void empty() {}

template <class Call>
void time_loop(const char* name, Call call) {
  std::array<double, 21> times{};
  for (double& time : times) {
    const auto start = std::chrono::steady_clock::now();
    for (int i = 0; i < calls; ++i) {
      call();
    }
    time =
        std::chrono::duration<double, std::micro>(std::chrono::steady_clock::now() - start).count();
    cudaDeviceSynchronize();
  }
  std::ranges::sort(times);
  std::printf("%s,%.3f\n", name, times[times.size() / 2] / calls);
}

}  // namespace

int main() {
  cudaStream_t stream = nullptr;
  cudaEvent_t timed = nullptr;
  cudaEvent_t plain = nullptr;
  cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
  cudaEventCreate(&timed);
  cudaEventCreateWithFlags(&plain, cudaEventDisableTiming);

  std::printf("call,us\n");
  time_loop("launch", [&] { empty<<<1, 1, 0, stream>>>(); });
  time_loop("launch and synchronize", [&] {
    empty<<<1, 1, 0, stream>>>();
    cudaStreamSynchronize(stream);
  });
  time_loop("record with timing", [&] { cudaEventRecord(timed, stream); });
  time_loop("record without timing", [&] { cudaEventRecord(plain, stream); });
  time_loop("event create", [] {
    cudaEvent_t event = nullptr;
    cudaEventCreateWithFlags(&event, cudaEventDisableTiming);
  });
  time_loop("stream create and destroy", [] {
    cudaStream_t other = nullptr;
    cudaStreamCreateWithFlags(&other, cudaStreamNonBlocking);
    cudaStreamDestroy(other);
  });
  if (const cudaError_t status = cudaGetLastError(); status != cudaSuccess) {
    std::fprintf(stderr, "%s\n", cudaGetErrorString(status));
    return 1;
  }
}
