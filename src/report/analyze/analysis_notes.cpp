#include "report/analyze/analysis_notes.hpp"

#include <fmt/format.h>

#include "base/units.hpp"

namespace tailwave {
namespace {

std::int64_t graph_launches_without_work(const Trace& trace) {
  std::vector<bool> has_work(trace.calls.size());
  for (const Op& op : trace.ops) {
    if (op.call != no_index) {
      has_work[op.call] = true;
    }
  }
  std::int64_t count = 0;
  Ns last_end = 0;  // A driver call inside a runtime call is the same launch.
  for (std::size_t i = 0; i < trace.calls.size(); ++i) {
    const Call& call = trace.calls[i];
    if (call.kind == CallKind::graph_launch && call.start >= last_end) {
      count += has_work[i] ? 0 : 1;
      last_end = call.end;
    }
  }
  return count;
}

}  // namespace

std::vector<std::string> loss_notes(const Trace& trace) {
  std::vector<std::string> notes;
  if (trace.impossible_times > 0) {
    notes.push_back(
        fmt::format("Left out: {} with impossible times (zero, reversed, or running far past the "
                    "next kernel on the stream).",
                    counted(trace.impossible_times, "event")));
  }
  if (const std::int64_t empty = graph_launches_without_work(trace); empty > 0) {
    notes.push_back(fmt::format("No GPU work is recorded for {}, so that time shows as idle.",
                                counted(empty, "graph launch call")));
  }
  if (trace.dropped_records > 0) {
    notes.push_back(fmt::format("The profiler dropped {}, so the figures are incomplete.",
                                counted(trace.dropped_records, "record")));
  }
  return notes;
}

std::vector<std::string> missing_notes(const DeviceAnalysis& device) {
  std::vector<std::string> notes;
  std::int64_t without_waves = 0;
  for (const KernelSummary& kernel : device.kernels) {
    without_waves += kernel.occupancy ? 0 : kernel.launches;
  }
  if (!device.device.limits) {
    notes.emplace_back(fmt::format(
        "Waves, occupancy and estimates are empty: {}.",
        device.device.name.empty()
            ? "the trace has no device properties"
            : "the trace's device properties are not the full limits of an NVIDIA GPU"));
  } else if (without_waves > 0) {
    notes.push_back(
        fmt::format("Waves are empty for {}: the grid, block or registers are not recorded, or do "
                    "not fit this GPU.",
                    counted(without_waves, "kernel")));
  }
  if (device.kernels_without_launch > 0) {
    notes.push_back(
        fmt::format("No launch record for {} of {}: they have no launch or queue time, lie in no "
                    "range, and show no cause but one-stream and gpu-full.",
                    device.kernels_without_launch, counted(device.overlap.kernels, "kernel")));
  }
  if (device.graph_kernels > 0) {
    notes.push_back(fmt::format("No launch or queue time for {} that a graph launched.",
                                counted(device.graph_kernels, "kernel")));
  }
  if (device.graph_holes_ns > 0) {
    notes.push_back(
        fmt::format("{} of the idle time lies inside launched graphs, so the profiler probably "
                    "missed some of their kernels.",
                    format_duration(static_cast<double>(device.graph_holes_ns))));
  }
  if (device.opaque_graphs > 0) {
    notes.push_back(
        fmt::format("The kernels inside {} were not recorded. That time counts as neither busy nor "
                    "idle. Record with nsys --cuda-graph-trace=node.",
                    counted(device.opaque_graphs, "graph run")));
  }
  return notes;
}

std::string no_kernels_note() {
  return "The trace has no kernels. To record them, pass activities=[ProfilerActivity.CPU, "
         "ProfilerActivity.CUDA] to torch.profiler.profile, or run nsys profile -t cuda,nvtx "
         "PROGRAM.";
}

}  // namespace tailwave
