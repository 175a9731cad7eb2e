#include <algorithm>
#include <array>

#include "runner/gate.hpp"
#include "runner/streams.hpp"
#include "tailwave/global_timer.cuh"

namespace tailwave {
namespace {

// split_repetitions() knows both kernels by name.
__global__ void tailwave_gate(volatile Gate::Flags* flags, Ns timeout_ns) {
  const Ns start = global_timer_ns();
  while (flags->open == 0) {
    if (global_timer_ns() - start > timeout_ns) {
      flags->timed_out = 1;
      return;
    }
  }
}

__global__ void tailwave_mark() {}

}  // namespace

void mark_records(cudaStream_t stream) {
  tailwave_mark<<<1, 1, 0, stream>>>();
  check(cudaStreamSynchronize(stream));
}

Gate::Gate()
    : flags_(1), start_(make_event(cudaEventDefault)), end_(make_event(cudaEventDefault)) {}

std::optional<Ns> Gate::time(cudaStream_t stream, Ns timeout_ns,
                             const std::function<void()>& enqueue) {
  volatile Flags* const flags = flags_.data();
  flags->open = 0;
  flags->timed_out = 0;
  tailwave_gate<<<1, 1, 0, stream>>>(flags, timeout_ns);
  try {
    check(cudaGetLastError());
    check(cudaEventRecord(start_.get(), stream));
    enqueue();
    check(cudaEventRecord(end_.get(), stream));
  } catch (...) {
    flags->open = 1;
    cudaStreamSynchronize(stream);
    throw;
  }
  flags->open = 1;
  check(cudaStreamSynchronize(stream));
  return flags->timed_out != 0 ? std::nullopt : std::optional(elapsed_ns(start_, end_));
}

std::optional<Ns> Gate::kernel_gap_ns(cudaStream_t stream) {
  constexpr int kernels = 64;
  mark_records(stream);
  std::array<Ns, 3> times{};
  for (Ns& each : times) {
    const std::optional<Ns> chain = time(stream, 50'000'000, [&] {
      for (int kernel = 0; kernel < kernels; ++kernel) {
        tailwave_mark<<<1, 1, 0, stream>>>();
      }
    });
    if (!chain) {
      return std::nullopt;
    }
    each = *chain / kernels;
  }
  std::ranges::sort(times);
  return times[1];
}

}  // namespace tailwave
