#pragma once

#include <span>

#include "plan/forks.hpp"

namespace tailwave {

/// The step as the program would run it with these changes: in its own order, each branch on a
/// stream that waits for all before the fork, and all after the fork waiting for every branch.
/// A backward pass follows the forks of its forward pass.
/// Where that takes more than `most_streams`, branches share them.
Timetable fork_timetable(const StepWork& work, std::span<const Candidate* const> changes,
                         int most_streams);

}  // namespace tailwave
