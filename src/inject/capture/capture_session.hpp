#pragma once

#include <atomic>
#include <functional>
#include <map>
#include <mutex>
#include <optional>
#include <regex>
#include <thread>

#include "capture/capture_plan.hpp"
#include "capture/child_ranges.hpp"
#include "capture/group_clock.hpp"
#include "capture/mailbox.hpp"
#include "inject/capture/capture_builder.hpp"
#include "inject/nvtx.hpp"
#include "trace/loop_finder.hpp"

namespace tailwave {

/// Follows a program through its instances of the hotspot, and captures, traces and times the
/// groups that a CapturePlan picks. Each capture goes into the file as it ends, so the
/// program may end in any way at any time.
class CaptureSession final : public RangeListener {
 public:
  static CaptureSession& of_process();

  /// Call as CUDA starts.
  void attach() noexcept;

  std::uint64_t open(std::string_view name) override;
  void close(std::uint64_t token) override;

 private:
  CaptureSession();
  ~CaptureSession() = default;

  /// Every way in from the program: takes the lock, and stops the clock of the program's own time.
  void hook(const std::function<void()>& work, bool with_stack = false) noexcept;
  void watch();
  void on_call(const CallClass& kind, const CUpti_CallbackData& call);
  void follow_resources(Effect effect, const CUpti_CallbackData& call);
  void note_call(Effect effect, const CUpti_CallbackData& call);
  void note_name(std::string_view name);
  bool matches_kernel(const CUpti_CallbackData& call);

  void follow_loop(const CallClass& kind, const CUpti_CallbackData& call);
  LoopCall as_loop_call(const CallClass& kind, const CUpti_CallbackData& call) const;

  void open_instance(std::string_view name, std::uint64_t token);
  void close_instance();
  void begin_group();
  void end_capture();
  void end_group(const std::optional<TimedGroup>& timed);
  void build(const std::function<void(CaptureBuilder&)>& step);
  void report(const std::exception& error);

  bool wait_for_gpu() const;
  /// Both stand during our hooks, and the second also while the program waits for the GPU.
  Ns program_now() const { return hook_start_ - hooks_ns_; }
  Ns host_now() const { return program_now() - waits_ns_; }

  /// Our own driver calls come back as callbacks, and must be passed over.
  static inline thread_local bool inside_ = false;  // NOLINT(readability-identifier-naming)

  CaptureSettings settings_;
  std::shared_ptr<Mailbox> mailbox_;
  std::optional<std::regex> kernel_pattern_;
  std::map<std::string, bool, std::less<>> kernel_matches_;
  std::set<std::string, std::less<>> names_;
  std::mutex mutex_;
  std::atomic<bool> dormant_ = true;
  std::atomic<bool> attached_ = false;
  std::atomic<bool> capturing_ = false;
  std::atomic<bool> recording_ = false;
  std::atomic<bool> building_graph_ = false;
  bool timing_ = false;  ///< For good: only the calls that the clock needs are followed.
  bool tracing_ = true;
  CUcontext context_ = nullptr;  ///< Of the latest work.
  CallSite site_;                ///< Of the call in hand.

  std::uint64_t last_token_ = 0;
  std::uint64_t instance_token_ = 0;  ///< 0 between instances.
  std::thread::id instance_thread_;
  Instance instance_;
  Ns last_close_ns_ = 0;
  Ns last_call_ns_ = 0;  ///< On the host's clock.
  Ns longest_gap_ns_ = 0;
  Ns hook_start_ = 0;
  Ns hooks_ns_ = 0;
  Ns waits_ns_ = 0;
  Ns wait_start_ = 0;

  ProgramState program_;
  std::optional<LoopFinder> loops_;  ///< If the instances are the passes of the main loop.
  Ns loop_start_ns_ = 0;
  CapturePlan plan_;
  GroupClock clock_;
  GroupRecords records_;
  std::optional<CaptureWriter> writer_;
  std::optional<ChunkStore> chunks_;
  std::optional<CaptureBuilder> builder_;
  ChildRanges children_;
  std::optional<Observations> observations_;  ///< Of the latest capture, unless it failed.
};

}  // namespace tailwave
