#pragma once

#include <vector>

#include "costs/bench.hpp"
#include "tailwave/error.hpp"

namespace tailwave {

/// Streams or events that are kept alive, to see what their number does to the cost of one more.
template <class Owned>
class Population {
 public:
  explicit Population(std::function<Owned()> make) : make_(std::move(make)) {}

  /// False if the driver refused one, or if it takes so long that a user would give up.
  bool grow_to(int count) {
    constexpr Ns patience_ns = 3'000'000'000;
    const Ns deadline = now_ns() + patience_ns;
    alive_.reserve(count);
    try {
      while (size() < count && now_ns() < deadline) {
        times_.push_back(wall_ns([&] { alive_.push_back(make_()); }));
      }
    } catch (const RunError&) {
      refused_ = true;
    }
    return size() == count;
  }

  int size() const { return static_cast<int>(alive_.size()); }

  /// What each creation took.
  const std::vector<Ns>& times() const { return times_; }

  /// Notes how many there came to be, and whether that was a hard limit. Then destroys them.
  void finish(Bench& bench) {
    bench.note(refused_ ? measure::limit : measure::most_tried, {}, size());
    alive_.clear();
  }

 private:
  std::function<Owned()> make_;
  std::vector<Owned> alive_;
  std::vector<Ns> times_;
  bool refused_ = false;
};

}  // namespace tailwave
