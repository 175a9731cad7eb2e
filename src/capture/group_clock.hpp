#pragma once

#include <algorithm>
#include <functional>
#include <optional>
#include <utility>

#include "capture/program_times.hpp"

namespace tailwave {

/// Times groups of instances as a `live` run is timed: from an idle GPU to completion.
class GroupClock {
 public:
  struct Sources {
    std::function<Ns()> wall;
    std::function<Ns()> host;   ///< Stands while the program waits, or is inside one of our hooks.
    std::function<Ns()> hooks;  ///< The time inside them so far.
    std::function<bool()> wait_for_gpu;  ///< False if that is not possible now.
  };

  GroupClock(int size, Sources sources) : size_(size), sources_(std::move(sources)) {}

  /// Whether the last group had a long pause before each instance but its first.
  bool saw_pauses() const { return saw_pauses_; }

  /// `position` is within the group. A group that was not seen from its start is not timed.
  void open(int position, bool one_by_one) {
    const Ns now = sources_.host();
    if (position == 0) {
      group_ = {.one_by_one = one_by_one};
      valid_ = true;
      saw_pauses_ = size_ > 1;
    } else {
      saw_pauses_ = saw_pauses_ && now - mark_ > std::max(shortest_pause_ns, mark_ - opened_);
    }
    opened_ = now;
    if (position == 0 || group_.one_by_one) {
      valid_ = sources_.wait_for_gpu() && valid_;
      mark_ = now;
      start_ = sources_.wall();
      host_start_ = now;
      hooks_start_ = sources_.hooks();
    }
  }

  /// Returns the group after its last instance.
  std::optional<TimedGroup> close(int position) {
    const Ns now = sources_.host();
    group_.host_ns.push_back(now - std::exchange(mark_, now));
    const bool last = position == size_ - 1;
    if (last || group_.one_by_one) {
      const Ns hooks = sources_.hooks() - hooks_start_;
      valid_ = sources_.wait_for_gpu() && valid_;
      const Ns wall = sources_.wall() - start_;
      // Our hooks have delayed the end only if the GPU was waiting for the host.
      group_.wall_ns += wall - (5 * (now - host_start_ + hooks) > 4 * wall ? hooks : 0);
    }
    return last && std::exchange(valid_, false) ? std::optional(group_) : std::nullopt;
  }

 private:
  static constexpr Ns shortest_pause_ns = 300'000;

  int size_;
  Sources sources_;
  TimedGroup group_;
  bool valid_ = false;
  bool saw_pauses_ = false;
  Ns start_ = 0;
  Ns host_start_ = 0;
  Ns hooks_start_ = 0;
  Ns opened_ = 0;
  Ns mark_ = 0;
};

}  // namespace tailwave
