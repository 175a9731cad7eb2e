#include "runner/disturbance.hpp"
#include "tailwave/global_timer.cuh"

namespace tailwave {
namespace {

constexpr Ns own_ns = 5'000'000;
constexpr Ns shortest_slice_ns = 20'000;

__global__ void watch_clock(Ns* lost_ns) {
  Ns own = 0;
  Ns lost = 0;
  for (Ns before = global_timer_ns(); own < own_ns && lost < 20 * own_ns;) {
    const Ns now = global_timer_ns();
    (now - before > shortest_slice_ns ? lost : own) += now - before;
    before = now;
  }
  *lost_ns = lost;
}

}  // namespace

double DisturbanceProbe::foreign_share(cudaStream_t stream) {
  watch_clock<<<1, 1, 0, stream>>>(lost_ns_.data());
  check(cudaGetLastError());
  check(cudaStreamSynchronize(stream));
  const auto lost = static_cast<double>(*lost_ns_.data());
  return lost / (lost + own_ns);
}

}  // namespace tailwave
