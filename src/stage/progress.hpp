#pragma once

#include <atomic>
#include <cstdint>

#include "base/clock.hpp"
#include "tailwave/cuda.hpp"

namespace tailwave {

/// What a process on a stage is at, for the one that started it. It starts as zeros.
struct Progress {
  enum class Phase : std::uint8_t { none, observing, probing, serial, reordered };

  std::atomic<Phase> phase;  ///< `none` unless a fault now would be `operation`'s.
  std::atomic<int> operation;
  std::atomic<Ns> since;
  std::atomic<bool> addresses_taken;

  /// Runs `work` as that operation's, and waits for the GPU.
  void run(Phase now, std::size_t index, auto&& work) {
    operation = static_cast<int>(index);
    since = now_ns();
    phase = now;
    try {
      work();
      check(cudaStreamSynchronize(nullptr));
    } catch (const DoesNotFit&) {
      phase = Phase::none;
      throw;
    }
    phase = Phase::none;
  }
};

}  // namespace tailwave
