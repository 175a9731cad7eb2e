#pragma once

#include <optional>
#include <string>
#include <vector>

#include "capture/capture.hpp"
#include "schedule/dependence_graph.hpp"

namespace tailwave {

/// What running the operations in two orders has shown.
struct CheckOutcome {
  std::vector<bool> varying;            ///< For each node: its output cannot be checked.
  std::optional<int> failed;            ///< A node that gave a wrong output until it was held back.
  std::optional<Address> other_result;  ///< Where a serial run's memory is not the program's.
  bool commuting_atomics = false;
};

Site site_of(const Capture& capture, int operation);

/// The tasks and what ties them together, without any times. `no_survey` says why no kernel was
/// observed, if none was.
Hotspot describe_hotspot(const Capture& capture, const Survey& survey, const DependenceGraph& graph,
                         const CheckOutcome& outcome, const std::string& no_survey);

}  // namespace tailwave
