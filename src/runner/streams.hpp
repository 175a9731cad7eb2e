#pragma once

#include <vector>

#include "tailwave/cuda.hpp"
#include "tailwave/plan.hpp"
#include "tailwave/trace.hpp"

namespace tailwave {

/// Streams that fork from the first of them and join it again. The first does work too, so K
/// streams need only K hardware queues.
class Streams {
 public:
  /// Priorities go one level a stream, until the GPU has no more.
  explicit Streams(int count, Priority priority = Priority::equal);

  int size() const { return static_cast<int>(streams_.size()); }
  cudaStream_t origin() const { return at(0); }
  cudaStream_t at(int index) const { return streams_[index].get(); }

  void fork(int count);
  void join(int count);

  /// Waits for the origin, and so for whatever has joined it.
  void synchronize() const;

 private:
  std::vector<OwnedStream> streams_;
  std::vector<OwnedEvent> events_;
};

/// The time between two finished events that were made with timing.
Ns elapsed_ns(const OwnedEvent& start, const OwnedEvent& end);

}  // namespace tailwave
