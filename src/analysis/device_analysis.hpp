#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "analysis/causes/causes.hpp"
#include "analysis/estimate/opportunities.hpp"
#include "analysis/timeline/kernels.hpp"
#include "analysis/timeline/overlap.hpp"
#include "analysis/timeline/selection.hpp"
#include "analysis/timeline/steady_state.hpp"

namespace tailwave {

/// The part of the trace that the findings and estimates are about, if not all of it.
struct SteadySummary {
  std::int64_t steps = 0;
  std::int64_t operations = 0;  ///< Of the typical step, which takes `step_ns`.
  Ns step_ns = 0;
  Ns from_ns = 0;  ///< From the trace's first operation.
  Overlap overlap;
};

/// All that a report says of one device. It does not refer to the trace.
struct DeviceAnalysis {
  Device device;
  std::int64_t streams = 0;  ///< Those that ran a kernel.
  Overlap overlap;
  Ns paused_ns = 0;  ///< The idle time in which the program had nothing to launch.
  std::vector<KernelSummary> kernels;
  std::optional<SteadySummary> steady;
  std::vector<Finding> findings;
  std::optional<Example> unexplained;
  std::vector<Opportunity> opportunities;  ///< Most time saved first.
  /// The time lost to launching, which a graph would recover. Unknown without launch records.
  std::optional<Ns> graph_recovery_ns;
  std::int64_t kernels_without_launch = 0;
  std::int64_t graph_kernels = 0;
  Ns graph_holes_ns = 0;  ///< Long gaps before the nodes of a graph that was already launched.
  std::int64_t opaque_graphs = 0;  ///< Graph launches whose kernels were not recorded.
};

/// `ops.selected()` must not be empty. Estimates are for `streams` streams.
DeviceAnalysis analyse_device(const Trace& trace, const DeviceOps& ops, const std::string& range,
                              int streams, const std::optional<SteadyState>& steady = {});

}  // namespace tailwave
