#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "analysis/timeline/waves.hpp"
#include "tailwave/trace.hpp"

namespace tailwave {

struct Delay {
  Ns median_ns = 0;
  Ns p99_ns = 0;
};

/// All launches of one kernel in one launch shape.
struct KernelSummary {
  Shape shape;
  std::string name;
  std::int64_t launches = 0;
  Ns total_ns = 0;
  std::optional<Occupancy> occupancy;
  /// Its time multiplied by the share of block slots that its tail or small grid leaves idle.
  std::optional<Ns> unused_ns;
  /// Both are unknown without launch records, and for the nodes of a graph, which share one call.
  std::optional<Delay> launch_call;
  std::optional<Delay> queue;  ///< From the launch call's return to the kernel's start.
};

/// The device that `op` ran on. One that the trace does not describe has only its ordinal.
Device device_of(const Trace& trace, const Op& op);

/// Longest total time first. `ops` are one device's.
std::vector<KernelSummary> summarise_kernels(const Trace& trace, std::span<const Op> ops);

/// The value at `share` of the way through the sorted values, by nearest rank. Reorders them.
Ns rank_value(std::span<Ns> values, double share);

}  // namespace tailwave
