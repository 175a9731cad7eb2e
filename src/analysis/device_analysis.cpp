#include "analysis/device_analysis.hpp"

#include <algorithm>
#include <cmath>

#include "analysis/timeline/range_index.hpp"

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

/// The time lost to launching. No launch mode makes the work shorter than its busiest stream's.
Ns recoverable_ns(const Diagnosis& diagnosis, Ns busiest_ns, double factor = 1) {
  return std::clamp<Ns>(std::llround(factor * static_cast<double>(diagnosis.launching_ns)), 0,
                        std::max<Ns>(0, diagnosis.active_ns - std::max<Ns>(busiest_ns, 1)));
}

/// The program's own streams in a graph: it keeps their order, and drops the host's launching.
std::optional<Opportunity> as_a_graph(const Trace& trace, std::span<const Op> ops,
                                      const Diagnosis& diagnosis, std::int64_t steps) {
  DeviceAnalysis census;
  const Ns busiest_ns = take_census(trace, ops, census);
  const auto kernels = std::ranges::count(ops, OpKind::kernel, &Op::kind);
  const bool host_bound =
      std::ranges::contains(diagnosis.findings, Cause::launch_bound, &Finding::cause);
  if (census.kernels_without_launch == kernels || 2 * census.graph_kernels > kernels ||
      diagnosis.active_ns <= 0 || (census.streams == 1 && (!host_bound || steps == 1))) {
    return std::nullopt;
  }
  const auto speedup = [&](double factor) {
    return static_cast<double>(diagnosis.active_ns) /
           static_cast<double>(diagnosis.active_ns - recoverable_ns(diagnosis, busiest_ns, factor));
  };
  return Opportunity{
      .kind = HotspotKind::launches,
      .tasks = census.streams,
      .streams = static_cast<int>(census.streams),
      .serial_ns = diagnosis.active_ns / steps,
      .estimate = Estimate{.speedup = speedup(1), .low = speedup(0.5), .high = speedup(1.25)},
      .host_bound = host_bound};
}

std::vector<Opportunity> range_opportunities(const Trace& trace, const DeviceOps& ops,
                                             const std::string& range, int streams,
                                             const std::optional<SteadyState>& steady) {
  std::vector<Opportunity> found;
  Ns whole_ns = steady ? steady->step_ns : 0;
  if (steady) {
    found = find_opportunities(trace, steady->typical, range, streams);
    // Where steps overlap on the GPU, the typical one holds a part of its neighbour's range too.
    std::erase_if(found, [&](const Opportunity& each) {
      return each.tasks == 2 && std::ssize(ranges_named(trace, each.name)) * 2 < 3 * steady->steps;
    });
  }
  if (found.empty()) {
    found = find_opportunities(trace, ops.selected(), range, streams);
    whole_ns = std::ranges::max(ops.all(), {}, &Op::end).end - ops.all().front().start;
    // The few ranges around a loop can be tasks. Those that come with each pass are steps.
    std::erase_if(found, [&](const Opportunity& each) {
      return steady && !steady->may_be_tasks && 2 * each.tasks > steady->steps;
    });
  }
  for (Opportunity& opportunity : found) {
    opportunity.trace_ns = whole_ns;
    opportunity.in_step = steady && whole_ns == steady->step_ns;
  }
  return found;
}

}  // namespace

DeviceAnalysis analyse_device(const Trace& trace, const DeviceOps& ops, const std::string& range,
                              int streams, const std::optional<SteadyState>& steady) {
  const std::span<const Op> selected = ops.selected();
  DeviceAnalysis analysis{.device = device_of(trace, selected.front()),
                          .overlap = measure_overlap(selected),
                          .kernels = summarise_kernels(trace, selected),
                          .opportunities = range_opportunities(trace, ops, range, streams, steady)};
  Diagnosis diagnosis = diagnose(trace, selected, analysis.overlap);
  if (const Ns outside_ns = ops.outside_ns(); outside_ns > 0) {
    analysis.overlap.span_ns -= outside_ns;
    analysis.overlap.idle_ns -= outside_ns;
    analysis.overlap.level_ns.front() -= outside_ns;
  }
  const Ns busiest_ns = take_census(trace, selected, analysis);
  analysis.graph_holes_ns = graph_holes_ns(trace, selected);
  analysis.paused_ns = std::max<Ns>(0, analysis.overlap.span_ns - diagnosis.active_ns);
  if (analysis.kernels_without_launch < analysis.overlap.kernels) {
    analysis.graph_recovery_ns = recoverable_ns(diagnosis, busiest_ns);
  }
  if (steady) {
    analysis.steady = {steady->steps, std::ssize(steady->typical), steady->step_ns,
                       steady->ops.front().start - trace.ops.front().start,
                       measure_overlap(steady->ops)};
    diagnosis = diagnose(trace, steady->ops, analysis.steady->overlap);
  }
  if (auto graph = as_a_graph(trace, steady ? steady->ops : selected, diagnosis,
                              steady ? steady->steps : 1)) {
    graph->trace_ns = steady
                          ? steady->step_ns
                          : std::ranges::max(ops.all(), {}, &Op::end).end - ops.all().front().start;
    graph->in_step = steady.has_value();
    analysis.opportunities.push_back(*graph);
  }
  analysis.findings = std::move(diagnosis.findings);
  analysis.unexplained = std::move(diagnosis.unexplained);
  std::ranges::stable_sort(analysis.opportunities, std::greater{}, &Opportunity::saved_ns);
  return analysis;
}

}  // namespace tailwave
