#include "runner/watch.hpp"

#include <algorithm>

#include "analysis/verdict/verdict.hpp"

namespace tailwave {
namespace {

/// The least that a round loses when another process gets a turn.
constexpr Ns time_slice_ns = 1'000'000;

}  // namespace

void DisturbanceWatch::after_round(Ns length) {
  fastest_ = std::min(fastest_, length);
  const bool due = shares_.size() + 1 == next_look_;
  const bool slow = length - fastest_ > (fastest_ / 4) + time_slice_ns;
  next_look_ *= due ? 4 : 1;
  shares_.push_back(due || slow || alarmed_ ? probe_() : 0);
  alarmed_ = alarmed_ || shares_.back() > tolerated_foreign_share;
}

double DisturbanceWatch::foreign_share() const {
  std::vector<double> sorted = shares_;
  std::ranges::sort(sorted);
  return sorted.empty() ? 0 : sorted[sorted.size() / 2];
}

}  // namespace tailwave
