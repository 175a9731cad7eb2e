#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "analysis/estimate/estimate.hpp"
#include "tailwave/trace.hpp"

namespace tailwave {

enum class HotspotKind : std::uint8_t {
  range,     ///< The instances of a range, or ranges whose names differ in a last number.
  launches,  ///< All the launches of a program, in a graph.
};

/// A range with more instances than this many a stream is sampled, in as many groups.
inline constexpr std::int64_t sampled_groups = 3;

/// Work that could be divided among streams.
struct TraceHotspot {
  std::string name;  ///< The range's name or pattern.
  std::int64_t tasks = 0;
  Ns serial_ns = 0;  ///< The GPU time of all its operations.
  /// A few groups of consecutive tasks that stand for them all.
  std::vector<std::vector<TaskOps>> sample;
  std::int64_t thinning = 1;  ///< Long tasks are stood for by one in so many runs of operations.
  /// For each sampled task with launch records: when its thread began and ended it.
  std::vector<Range> host_work;
};

/// The repeated ranges with the most GPU time; only `wanted`, if that is one. `ops` are one
/// device's, sorted by start.
std::vector<TraceHotspot> repeated_ranges(const Trace& trace, std::span<const Op> ops,
                                          const std::string& wanted, int streams);

}  // namespace tailwave
