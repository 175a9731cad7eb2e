#include "analysis/device_analysis.hpp"

#include <algorithm>

namespace tailwave {
namespace {

/// Counts the kernels' kinds and streams. Returns the work of the busiest stream.
Ns take_census(const Trace& trace, std::span<const Op> ops, DeviceAnalysis& analysis) {
  std::vector<bool> has_kernel(trace.streams.size());
  std::vector<Ns> work(trace.streams.size());
  for (const Op& op : ops) {
    work[op.stream] += op.end - op.start;
    analysis.opaque_graphs += op.kind == OpKind::graph ? 1 : 0;
    if (op.kind == OpKind::kernel) {
      has_kernel[op.stream] = true;
      if (op.call == no_index) {
        ++analysis.kernels_without_launch;
      } else if (trace.calls[op.call].kind == CallKind::graph_launch) {
        ++analysis.graph_kernels;
      }
    }
  }
  analysis.streams = std::count(has_kernel.begin(), has_kernel.end(), true);
  return std::ranges::max(work);
}

/// A graph never leaves the GPU idle for long, so such a gap is work that was not recorded.
Ns graph_holes_ns(const Trace& trace, std::span<const Op> ops) {
  constexpr Ns least_hole_ns = 200'000;
  Ns total = 0;
  Ns drained = ops.front().start;
  for (const Op& op : ops) {
    if (op.start - drained > least_hole_ns && op.call != no_index &&
        trace.calls[op.call].kind == CallKind::graph_launch && trace.calls[op.call].end < drained) {
      total += op.start - drained;
    }
    drained = std::max(drained, op.end);
  }
  return total;
}

/// The program's own streams in a graph: it keeps their order, and drops the host's launching.
Opportunity as_a_graph(const DeviceAnalysis& analysis, Ns active_ns, Ns recoverable_ns) {
  const auto speedup = [&](double factor) {
    const double saved = std::min(factor * static_cast<double>(*analysis.graph_recovery_ns),
                                  static_cast<double>(recoverable_ns));
    return static_cast<double>(active_ns) / (static_cast<double>(active_ns) - saved);
  };
  return {.kind = HotspotKind::launches,
          .tasks = analysis.streams,
          .streams = static_cast<int>(analysis.streams),
          .serial_ns = active_ns,
          .estimate = Estimate{.speedup = speedup(1), .low = speedup(0.5), .high = speedup(1.25)},
          .host_bound =
              std::ranges::count(analysis.findings, Cause::launch_bound, &Finding::cause) > 0};
}

}  // namespace

DeviceAnalysis analyse_device(const Trace& trace, const DeviceOps& ops, const std::string& range,
                              int streams) {
  const std::span<const Op> selected = ops.selected();
  DeviceAnalysis analysis{.device = device_of(trace, selected.front()),
                          .overlap = measure_overlap(selected),
                          .kernels = summarise_kernels(trace, selected),
                          .opportunities = find_opportunities(trace, selected, range, streams)};
  Diagnosis diagnosis = diagnose(trace, selected, analysis.overlap);
  if (const Ns outside_ns = ops.outside_ns(); outside_ns > 0) {
    analysis.overlap.span_ns -= outside_ns;
    analysis.overlap.idle_ns -= outside_ns;
    analysis.overlap.level_ns.front() -= outside_ns;
  }
  const Ns busiest_ns = take_census(trace, selected, analysis);
  analysis.graph_holes_ns = graph_holes_ns(trace, selected);
  analysis.paused_ns = std::max<Ns>(0, analysis.overlap.span_ns - diagnosis.active_ns);
  analysis.findings = std::move(diagnosis.findings);
  if (analysis.kernels_without_launch < analysis.overlap.kernels) {
    // No launch mode makes the work shorter than its busiest stream's.
    const Ns recoverable_ns = std::max<Ns>(0, diagnosis.active_ns - std::max<Ns>(busiest_ns, 1));
    analysis.graph_recovery_ns = std::min(diagnosis.launching_ns, recoverable_ns);
    if (analysis.streams > 1 && diagnosis.active_ns > 0) {
      analysis.opportunities.push_back(as_a_graph(analysis, diagnosis.active_ns, recoverable_ns));
    }
  }
  const Ns trace_ns = std::ranges::max(ops.all(), {}, &Op::end).end - ops.all().front().start;
  for (Opportunity& opportunity : analysis.opportunities) {
    opportunity.trace_ns = trace_ns;
  }
  std::ranges::stable_sort(analysis.opportunities, std::greater{}, &Opportunity::saved_ns);
  return analysis;
}

}  // namespace tailwave
