#pragma once

#include <string>
#include <vector>

#include "tailwave/step_plan.hpp"

namespace tailwave {

/// All of its branches run the same lines.
bool is_loop(const SourceChange& change);

/// "line 12", "lines 12, 14"
std::string lines_text(const std::vector<int>& lines);

/// Lines of code that fork and join the change's branches. None for an unknown framework.
std::vector<std::string> fork_sketch(const SourceChange& change, Framework framework);

/// What can go wrong when work of this framework is moved to other streams.
std::vector<std::string> fork_hazards(Framework framework);

}  // namespace tailwave
