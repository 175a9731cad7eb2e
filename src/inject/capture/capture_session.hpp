#pragma once

#include <atomic>
#include <cstdint>
#include <exception>
#include <functional>
#include <map>
#include <mutex>
#include <optional>
#include <regex>
#include <set>

#include "inject/capture/replay_channel.hpp"
#include "inject/nvtx.hpp"
#include "replay/capture.hpp"
#include "replay/child_ranges.hpp"
#include "replay/group_clock.hpp"
#include "replay/group_records.hpp"

namespace tailwave {

/// Follows a program through its instances of the hotspot, and then takes the process over:
///
///   skipping   instances are timed
///   capturing  every driver call is accounted for
///   tracing    a few more groups give the program's kernel time, with its caches warm
///   timing     more groups give its wall time
///   stopping   the program is parked for good, and the replay runs
///
/// The last three are cut short by a deadline, by the program's exit, and by its unloading code.
class CaptureSession final : public RangeListener {
 public:
  static CaptureSession& of_process();

  /// Call as CUDA starts.
  void attach() noexcept;

  std::uint64_t open(std::string_view name) override;
  void close(std::uint64_t token) override;

 private:
  enum class Phase : std::uint8_t { dormant, skipping, capturing, tracing, timing, stopping };
  /// What must happen outside the lock, because it waits for other threads' callbacks.
  enum class Next : std::uint8_t { go_on, restart_cupti, stop };

  CaptureSession();
  ~CaptureSession() = default;

  /// Every way in from the program: takes the lock, and stops the clock of the program's own time.
  void hook(const std::function<Next()>& work) noexcept;
  Next on_call(Effect effect, const CUpti_CallbackData& call);
  void follow_waits(const CUpti_CallbackData& call);
  void capture_call(Effect effect, const CUpti_CallbackData& call);
  bool matches_kernel(const CUpti_CallbackData& call);
  void open_instance(std::string_view name, std::uint64_t token);
  Next close_instance();
  void begin_capture();
  void end_capture();
  void watch();
  bool wait_for_gpu() const;
  Ns host_now() const { return hook_start_ - paused_ns_; }
  int position() const;
  bool following() const { return phase_ == Phase::tracing || phase_ == Phase::timing; }

  void arrange_stop(Ns group_ns);
  [[noreturn]] static void park();
  void restart_cupti();
  void await_deadline(Ns allowed_ns);
  [[noreturn]] void stop() noexcept;
  [[noreturn]] void fail(const std::exception& error) noexcept;
  void replay() noexcept;

  /// Our own driver calls come back as callbacks, and must be passed over.
  static inline thread_local bool inside_ = false;  // NOLINT(readability-identifier-naming)

  ReplaySettings settings_;
  ReplayChannel channel_{settings_};
  std::optional<std::regex> kernel_pattern_;
  std::map<std::string, bool, std::less<>> kernel_matches_;
  std::mutex mutex_;
  std::mutex cupti_mutex_;
  std::atomic<Phase> phase_;
  std::atomic<bool> attached_ = false;
  std::atomic<bool> overdue_ = false;

  std::uint64_t last_token_ = 0;
  std::uint64_t instance_token_ = 0;  ///< 0 between instances.
  int instance_thread_ = 0;
  std::int64_t closed_instances_ = 0;
  std::size_t timed_after_capture_ = 0;
  Ns hook_start_ = 0;
  Ns paused_ns_ = 0;
  Ns wait_start_ = 0;
  int graphs_being_captured_ = 0;
  std::set<std::uint64_t> textures_;

  Capture capture_{textures_};
  std::size_t operations_ = 0;
  std::optional<RunError> refusal_between_;
  ChildRanges children_;
  GroupClock clock_;
  GroupRecords records_;
  Observations observations_;
};

}  // namespace tailwave
