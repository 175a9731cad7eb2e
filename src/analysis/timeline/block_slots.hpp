#pragma once

#include <optional>
#include <vector>

#include "tailwave/blocks.hpp"

// How full the GPU's block slots were. Spans must be sorted by start, and there must be some.
namespace tailwave {

Ns last_end(const BlockTrace& trace);

/// The share of the slots that stood empty while any block ran. Gaps between kernels do not count.
/// Unknown if the blocks were too short for the GPU's clock.
std::optional<double> observed_idle_share(const BlockTrace& trace);

/// The wave model's: 1 - W/ceil(W) on one stream. Unknown if the tasks' grids differ.
std::optional<double> model_idle_share(const BlockTrace& trace, int tasks, int streams);

/// For each span, the slot of its SM in which to draw it: the first that is free.
std::vector<int> assign_slots(const BlockTrace& trace);

}  // namespace tailwave
