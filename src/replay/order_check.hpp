#pragma once

#include <memory>
#include <optional>

#include "replay/findings.hpp"
#include "replay/placement.hpp"

namespace tailwave {

/// A hotspot whose dependence graph has been put to the test, ready to be timed.
struct CheckedHotspot {
  Survey survey;
  DependenceGraph graph;
  std::set<int> pinned;  ///< Nodes whose buffers must not be renamed.
  CheckOutcome outcome;
  std::unique_ptr<Placement> original;
  std::unique_ptr<Placement> renamed;
  std::vector<std::uint64_t> results;  ///< Of a serial run, for each use.
  /// For each node: it uses atomics, or its output varies, or it reads from such a node.
  std::vector<bool> noisy;
};

/// Runs the operations in the program's order, and then always the latest that the graph allows,
/// and compares every output. A node that fails is given its own buffers back, and at its second
/// failure counts as unobserved. `failures` has those of earlier processes, which ended in a fault.
CheckedHotspot check_hotspot(Stage& stage, Survey survey, std::vector<int> failures,
                             const RenamingGoal& goal, Progress& progress);

}  // namespace tailwave
