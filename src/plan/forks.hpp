#pragma once

#include <span>
#include <vector>

#include "capture/capture.hpp"
#include "plan/branches.hpp"
#include "schedule/step_order.hpp"

namespace tailwave {

/// A step's work as the planner sees it. Each vector has an element for each kernel, copy and
/// memset, which are called its entries.
struct StepWork {
  const Capture* capture = nullptr;
  std::vector<int> operations;  ///< Their places in the capture.
  std::vector<Ns> ns;
  Precedence precedence;  ///< With all renaming that is possible.
};

/// The forks of the same lines.
struct Candidate {
  SourceChange change;  ///< With nothing measured yet.
  std::vector<Fork> forks;
  Ns saved_ns = 0;
};

struct Forks {
  std::vector<Candidate> candidates;  ///< The most promising first.
  /// For each entry, the first of its call into a library or launch of a compiled graph.
  std::vector<int> call_of_entry;
};

Forks find_forks(const StepWork& work, int most_streams);

}  // namespace tailwave
