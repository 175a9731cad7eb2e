#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "capture/passes.hpp"

namespace tailwave {

/// What is done with a group: as many consecutive instances as are captured.
enum class Treatment : std::uint8_t { none, capture, trace, time };

/// Decides which groups of a running program are captured, traced and timed.
///
/// A program can end at any time, so its first group is captured at once. A later one that begins
/// a pass replaces it, and is replaced in turn if the program settles on other work. Like groups
/// are traced until nothing has changed for a while, and then timed.
class CapturePlan {
 public:
  /// With `skip`, the group that begins there is the only one to be captured.
  CapturePlan(int group, std::optional<std::int64_t> skip) : group_(group), skip_(skip) {}

  /// For the passes of a loop that has run for a while, so that the first is as good as any.
  static CapturePlan of_warm_loop() {
    CapturePlan plan(1, std::nullopt);
    plan.warm_ = true;
    return plan;
  }

  /// An instance opens.
  void open();
  /// Returns whether that was the last instance of a group. `now` stands while tailwave works.
  bool close(const Instance& instance, Ns now);

  Treatment treatment() const { return treatment_; }
  std::int64_t instances() const { return std::ssize(history_); }
  /// Of the open instance in its group.
  int position() const { return static_cast<int>(instances() - start_); }

  /// The first instance of the latest group whose capture has ended.
  std::optional<std::int64_t> captured_from() const { return captured_; }

  /// Of the group that has just ended: it has the captured group's kernels, and its grids too.
  bool like_captured() const { return alike(start_, *captured_, false); }
  bool same_shapes() const { return alike(start_, *captured_, true); }

  /// From here on there will be no other capture, and calls need not be followed.
  bool settled() const { return settled_; }
  bool finished() const { return finished_; }

 private:
  Treatment choose();
  void after_trace(Ns now);
  bool alike(std::int64_t a, std::int64_t b, bool shapes) const;

  int group_;
  std::optional<std::int64_t> skip_;
  std::vector<Instance> history_;
  Passes passes_;
  Treatment treatment_ = Treatment::none;
  std::int64_t start_ = 0;
  std::optional<std::int64_t> captured_;
  std::int64_t previous_ = 0;  ///< Where the group before this one began.
  int captures_ = 0;
  int groups_ = 0;  ///< Since the capture, or since it settled.
  Ns since_ = 0;
  bool warm_ = false;
  bool in_group_ = false;
  bool outdated_ = false;
  bool settled_ = false;
  bool finished_ = false;
};

}  // namespace tailwave
