#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "costs/bench.hpp"
#include "tailwave/cuda.hpp"

namespace tailwave {

/// What one fresh process measures, so that no probe's streams or events bear on another's figures.
struct ProbePart {
  std::string_view probe;
  void (*measure)(Bench&) = nullptr;
  int connections = 0;  ///< 0 leaves them to the environment.
};

std::span<const ProbePart> probe_parts();

Bench bench_for(const ProbePart& part, const Sampling& sampling);

/// Measures in the current context. On a failure it keeps what is finished, and a row says why.
std::vector<Cost> run_probe(const ProbePart& part, const Sampling& sampling);

void probe_streams(Bench& bench);
void probe_events(Bench& bench);
void probe_launch(Bench& bench);
void probe_graphs(Bench& bench);
void probe_copies(Bench& bench);
void probe_scheduling(Bench& bench);
void probe_concurrency(Bench& bench);

inline constexpr Ns microsecond = 1000;
/// Well under a display watchdog's two seconds.
inline constexpr Ns gate_timeout_ns = 100'000 * microsecond;

inline void wait_for(cudaStream_t stream) { check(cudaStreamSynchronize(stream)); }
inline void wait_for_gpu() { check(cudaDeviceSynchronize()); }

/// The mean time of `count` calls. Their work on `stream` is then waited for, untimed.
template <class Call>
Ns host_time(cudaStream_t stream, int count, Call call) {
  const Ns time = ns_per_call(count, [&](int) { call(); });
  wait_for(stream);
  return time;
}

/// By wall clock, from the first call until the GPU is idle.
template <class Enqueue>
Ns time_to_idle(Enqueue enqueue) {
  return wall_ns([&] {
    enqueue();
    wait_for_gpu();
  });
}

}  // namespace tailwave
