#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "analysis/estimate/hotspots.hpp"

namespace tailwave {

/// What streams, inside a graph, would do for a hotspot whose tasks are independent.
struct Opportunity {
  HotspotKind kind = HotspotKind::range;
  std::string name;
  std::int64_t tasks = 0;
  int streams = 0;
  Ns serial_ns = 0;
  std::optional<Estimate> estimate;  ///< Unknown without occupancy.
  /// The host takes as long to launch a task as the GPU to run it, so streams alone cannot help.
  /// Unknown without launch records.
  std::optional<bool> host_bound;
  Ns trace_ns = 0;       ///< A step's length, or else the span of all the device's work.
  bool in_step = false;  ///< Its times are those of one step.

  /// Negative for a loss, and 0 if unknown.
  double saved_ns() const;
  double share() const;
  double whole_speedup() const;
};

/// In no order, and without `trace_ns`. `ops` are one device's, sorted by start.
std::vector<Opportunity> find_opportunities(const Trace& trace, std::span<const Op> ops,
                                            const std::string& range, int streams);

}  // namespace tailwave
