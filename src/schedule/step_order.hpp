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

/// The order in which the host queues the steps. One stream gets the program's order.
std::vector<PlacedStep> place_steps(std::span<const int> steps_of_task,
                                    const Assignment& assignment, Order order,
                                    const Precedence& precedence);

}  // namespace tailwave
