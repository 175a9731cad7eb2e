#pragma once

#include <functional>
#include <limits>
#include <utility>
#include <vector>

#include "tailwave/trace.hpp"

namespace tailwave {

/// Follows the rounds of a sampling, and finds out whether other processes disturbed most of them.
/// A load can come and go at any time, but a probe costs more than most rounds. So it looks at
/// growing intervals, after a slow round, and after every round once it has seen a load.
class DisturbanceWatch {
 public:
  /// `probe` gives the share of the GPU's time that other processes take just now.
  explicit DisturbanceWatch(std::function<double()> probe) : probe_(std::move(probe)) {}

  void after_round(Ns length);

  /// That of the median round. Fewer disturbed rounds only widen a median's interval.
  double foreign_share() const;

 private:
  std::function<double()> probe_;
  std::vector<double> shares_;  ///< One for each round.
  std::size_t next_look_ = 1;
  Ns fastest_ = std::numeric_limits<Ns>::max();
  bool alarmed_ = false;
};

}  // namespace tailwave
