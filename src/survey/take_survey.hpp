#pragma once

#include <vector>

#include "stage/stage.hpp"
#include "survey/sanitizer.hpp"

namespace tailwave {

/// Runs the operations one at a time, and observes each one's footprint. The modules of those in
/// `unpatched` are left alone, as are those in `unprobed`: they have faulted in an earlier try.
Survey take_survey(Stage& stage, Sanitizer& sanitizer, const std::vector<int>& unpatched,
                   const std::vector<int>& unprobed, Progress& progress);

}  // namespace tailwave
