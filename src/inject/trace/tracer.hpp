#pragma once

#include <atomic>
#include <cstdint>
#include <optional>
#include <semaphore>

#include "cupti/recorder.hpp"
#include "inject/trace/trace_log.hpp"

namespace tailwave {

/// Records the process that it is injected into. Its own thread saves twice a second, so that a
/// crash loses little. Nothing in it throws to the program, ends it, or waits without a time-out.
class Tracer {
 public:
  static Tracer& of_process();

  RangeListener& ranges() { return log_; }

  /// Call as CUDA starts. Whatever goes wrong becomes a note in the recording.
  void start() noexcept;

 private:
  Tracer();

  void attach();
  void follow_managed_memory() noexcept;
  void take(const Record& record);
  void work() noexcept;
  Ns follow_window();
  void describe_devices();
  bool collect(bool last);
  void finish() noexcept;

  TraceLog log_;
  Recorder* recorder_ = nullptr;
  std::atomic<bool> follows_managed_memory_ = false;
  std::atomic<bool> started_ = false;
  std::atomic<bool> attached_ = false;  ///< Not in a forked child, where CUDA is unusable.
  std::atomic<int> unanswered_probes_ = 0;
  bool recording_ = false;
  std::atomic<bool> has_green_context_ = false;
  std::optional<bool> described_green_;  ///< As it was when the devices were last described.
  std::binary_semaphore exiting_{0};
  std::binary_semaphore finished_{0};
};

}  // namespace tailwave
