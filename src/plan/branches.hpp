#pragma once

#include <span>
#include <vector>

#include "tailwave/step_plan.hpp"

// Entries are a step's kernels, copies and memsets, numbered in the program's order.
namespace tailwave {

/// The entries of one call that a function makes.
struct Unit {
  int first = 0;
  int end = 0;
  int line = 0;
  int segment = 0;       ///< Of its start.
  bool divided = false;  ///< By a wait of the host.
  int site = 0;  ///< Numbers the function's calls as they first occur, so a loop takes it back.
  Ns ns = 0;
  std::vector<int> after;  ///< Earlier units of the function.
};

/// Consecutive calls of one function that fall into branches which do not depend on each other.
struct Fork {
  std::vector<std::vector<int>> branches;  ///< Entries, rising.
  std::vector<int> after_join;             ///< Entries among them that gather several branches.
  int first = 0;
  int end = 0;
  Ns saved_ns = 0;  ///< If branches never slowed each other.
};

struct FoundFork {
  Fork fork;
  SourceChange change;  ///< Only its line numbers.
};

/// Among the calls of one function, the forks that do not overlap and save most together.
std::vector<FoundFork> best_forks(std::span<const Unit> units);

}  // namespace tailwave
