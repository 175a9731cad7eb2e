#pragma once

#include <functional>
#include <optional>

#include "tailwave/cuda.hpp"
#include "tailwave/trace.hpp"

namespace tailwave {

/// Runs the kernel that separates repetitions in the records, and waits for it.
void mark_records(cudaStream_t stream);

/// Holds a stream with a kernel that spins until the host has queued everything behind it.
///
/// The host would wait for ever on a full launch queue (about 1,000 operations), on a kernel's
/// first, lazy load, and on any hidden synchronization. So the kernel gives up after a time-out.
class Gate {
 public:
  Gate();

  /// The device time of what `enqueue` puts on `stream`, or nothing if the gate timed out.
  /// Run the same work ungated first, so that its kernels are loaded.
  std::optional<Ns> time(cudaStream_t stream, Ns timeout_ns, const std::function<void()>& enqueue);

  /// From one empty kernel to the next on this stream, or nothing if the gate timed out. Each
  /// context draws its own, and all its times outside a graph move with that.
  std::optional<Ns> kernel_gap_ns(cudaStream_t stream);

  struct Flags {
    int open;
    int timed_out;
  };

 private:
  PinnedArray<Flags> flags_;
  OwnedEvent start_;
  OwnedEvent end_;
};

}  // namespace tailwave
