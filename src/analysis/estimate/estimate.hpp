#pragma once

#include <optional>
#include <span>
#include <vector>

#include "tailwave/trace.hpp"

namespace tailwave {

/// A forecast, not a measurement. Low and high are the same model under the least and the most
/// favourable assumptions about what the trace does not record.
struct Estimate {
  double speedup = 1;
  double low = 1;
  double high = 1;
};

/// A task's operations, in the order in which they ran.
using TaskOps = std::vector<Op>;

/// The speed-up of a graph with the tasks on `streams` branches over one with them in line. Each
/// group of tasks is one such graph. Unknown if occupancy is, for over a fifth of the time.
std::optional<Estimate> estimate_speedup(const Trace& trace,
                                         std::span<const std::vector<TaskOps>> groups, int streams);

}  // namespace tailwave
