#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "analysis/causes/cause.hpp"
#include "analysis/timeline/overlap.hpp"
#include "tailwave/trace.hpp"

namespace tailwave {

/// The longest single stall of a cause.
struct Example {
  Ns at_ns = 0;  ///< From the start of the trace's first operation.
  Ns length_ns = 0;
  std::int64_t stream = 0;
  std::string stalled;  ///< A short kernel name, or words such as "upload".
  std::string behind;   ///< What had started last when the stall ended. May be empty.
  std::string call;     ///< The API call at fault. May be empty.
};

struct Finding {
  Cause cause = Cause::one_stream;
  /// Time in which the GPU had room while this cause stalled work; for `gpu_full`, time in which
  /// work waited and the GPU had none. An instant is charged once, so costs add up.
  Ns cost_ns = 0;
  double share = 0;  ///< Of the device's span, less the program's pauses.
  std::int64_t stalls = 0;
  Example longest;
  bool room_assumed = false;    ///< Much of the cost lies under kernels of unknown occupancy.
  bool in_graphs = false;       ///< The longest stall is that of a graph's launch.
  bool copies_in_line = false;  ///< Copies that run alone take much of the time.
};

struct Diagnosis {
  std::vector<Finding> findings;  ///< Costliest first; none where the work overlaps well.
  Ns active_ns = 0;               ///< The span, less the program's pauses.
  Ns launching_ns = 0;            ///< The cost of `launch_bound`, even if too small for a finding.
  /// Without findings, where several streams hardly overlap: the longest wait of launched work.
  std::optional<Example> unexplained;
};

/// `ops` are one device's, sorted by start, and `overlap` is theirs.
Diagnosis diagnose(const Trace& trace, std::span<const Op> ops, const Overlap& overlap);

inline std::vector<Finding> find_causes(const Trace& trace, std::span<const Op> ops) {
  return diagnose(trace, ops, measure_overlap(ops)).findings;
}

/// For a trace of one device.
inline std::vector<Finding> find_causes(const Trace& trace) {
  return find_causes(trace, trace.ops);
}

}  // namespace tailwave
