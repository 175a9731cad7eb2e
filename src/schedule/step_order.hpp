#pragma once

#include <span>
#include <vector>

#include "schedule/assignment.hpp"
#include "tailwave/plan.hpp"

namespace tailwave {

/// What ties the steps of different tasks together. Independent tasks have no entries.
struct Precedence {
  struct Entry {
    int task = 0;
    int segment = 0;         ///< The host waits for all streams between two segments.
    std::vector<int> after;  ///< Earlier entries that it has to wait for.
  };

  std::vector<Entry> entries;  ///< One for each step, in the program's order.
};

struct PlacedStep {
  int task = 0;
  int step = 0;
  int stream = 0;
  int segment = 0;
  std::vector<int> waits_for;  ///< Earlier steps of its segment on other streams, by position.
};

/// Steps in the order in which the host queues them, with the fewest waits that keep their edges.
class Timetable {
 public:
  /// `after` are positions of earlier steps. Gives the step its `waits_for`.
  void add(PlacedStep step, std::vector<int> after);

  const std::vector<PlacedStep>& steps() const { return steps_; }
  int streams() const { return static_cast<int>(tails_.size()); }
  /// Whether the step at one position has surely finished when that at another starts.
  bool precedes(int first, int second) const;

  Priority priority = Priority::equal;

 private:
  std::vector<PlacedStep> steps_;
  std::vector<int> tails_;  ///< For each stream, its last position so far, or -1.
  /// For each step and stream, the last position there that is no later than the step.
  std::vector<std::vector<int>> reached_;
};

/// The order in which the host queues the steps. One stream gets the program's order.
std::vector<PlacedStep> place_steps(std::span<const int> steps_of_task,
                                    const Assignment& assignment, Order order,
                                    const Precedence& precedence);

}  // namespace tailwave
