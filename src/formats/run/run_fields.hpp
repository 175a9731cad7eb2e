#pragma once

#include <concepts>
#include <type_traits>

#include "tailwave/result.hpp"

// The layout of run.json. Each function names a value's members once, for reading and for writing:
// `field(key, member)`. docs/formats.md describes the result.
namespace tailwave {

template <>
inline constexpr auto enum_names<StreamKind> =
    std::to_array<std::string_view>({"unknown", "legacy-default", "blocking", "non-blocking"});
template <>
inline constexpr auto enum_names<OpKind> = std::to_array<std::string_view>(
    {"kernel", "upload", "download", "device-copy", "memset", "graph"});
template <>
inline constexpr auto enum_names<CallKind> = std::to_array<std::string_view>(
    {"other", "launch", "graph-launch", "copy-async", "copy-blocking", "memset", "device-sync",
     "stream-sync", "event-sync", "event-record", "stream-wait", "allocate", "release", "lazy-load",
     "poll", "host-function", "prefetch", "page-faults"});
static_assert(name_of(StreamKind::non_blocking) == "non-blocking" &&
              name_of(OpKind::graph) == "graph" && name_of(CallKind::page_faults) == "page-faults");

/// `T` or `const T`.
template <class Value, class T>
concept Is = std::same_as<std::remove_const_t<Value>, T>;

/// There are so many of these that they are stored as arrays of their members, without keys.
template <class T>
concept Positional = Is<T, Op> || Is<T, Call> || Is<T, Range> || Is<T, Stream> || Is<T, Thread> ||
                     Is<T, Shape> || Is<T, Argument> || Is<T, BlockSpan> || T::positional;

void fields(Is<Argument> auto& v, auto&& field) {
  field("name", v.name);
  field("value", v.value);
}

void fields(Is<OccupancyLimits> auto& v, auto&& field) {
  field("compute_major", v.compute_major);
  field("compute_minor", v.compute_minor);
  field("sms", v.sms);
  field("threads_per_sm", v.threads_per_sm);
  field("threads_per_block", v.threads_per_block);
  field("registers_per_sm", v.registers_per_sm);
  field("registers_per_block", v.registers_per_block);
  field("shared_per_sm", v.shared_per_sm);
  field("shared_per_block", v.shared_per_block);
  field("shared_per_block_optin", v.shared_per_block_optin);
  field("shared_reserved_per_block", v.shared_reserved_per_block);
}

void fields(Is<Device> auto& v, auto&& field) {
  field("ordinal", v.ordinal);
  field("name", v.name);
  field("limits", v.limits);
  field("memory_bytes", v.memory_bytes);
  field("l2_bytes", v.l2_bytes);
  field("copy_engines", v.copy_engines);
}

void fields(Is<Shape> auto& v, auto&& field) {
  field("name", v.name);
  field("grid", v.grid);
  field("block", v.block);
  field("registers", v.registers);
  field("shared_bytes", v.shared_bytes);
  field("carveout_percent", v.carveout_percent);
  field("cluster_size", v.cluster_size);
  field("max_active_clusters", v.max_active_clusters);
}

void fields(Is<Stream> auto& v, auto&& field) {
  field("process", v.process);
  field("context", v.context);
  field("id", v.id);
  field("device", v.device);
  field("kind", v.kind);
}

void fields(Is<Thread> auto& v, auto&& field) {
  field("process", v.process);
  field("id", v.id);
}

void fields(Is<Op> auto& v, auto&& field) {
  field("start", v.start);
  field("end", v.end);
  field("kind", v.kind);
  field("stream", v.stream);
  field("shape", v.shape);
  field("call", v.call);
  field("channel", v.channel);
  field("pageable", v.pageable);
}

void fields(Is<Call> auto& v, auto&& field) {
  field("start", v.start);
  field("end", v.end);
  field("kind", v.kind);
  field("name", v.name);
  field("thread", v.thread);
  field("stream", v.stream);
  field("event", v.event);
}

/// The device is the run's, and a run has no ranges.
void fields(Is<Trace> auto& v, auto&& field) {
  field("names", v.names);
  field("shapes", v.shapes);
  field("streams", v.streams);
  field("threads", v.threads);
  field("ops", v.ops);
  field("calls", v.calls);
}

void fields(Is<Schedule> auto& v, auto&& field) {
  field("launch", v.launch);
  field("streams", v.streams);
  field("order", v.order);
  field("remedy", v.remedy);
  field("priority", v.priority);
}

void fields(Is<BlockSpan> auto& v, auto&& field) {
  field("start", v.start);
  field("end", v.end);
  field("sm", v.sm);
  field("task", v.task);
}

void fields(Is<BlockTrace> auto& v, auto&& field) {
  field("sms", v.sms);
  field("slots_per_sm", v.slots_per_sm);
  field("grid", v.grid);
  field("spans", v.spans);
}

/// Its records and blocks are stored at the end of the file.
void fields(Is<Row> auto& v, auto&& field) {
  fields(v.schedule, field);
  field("status", v.status);
  field("reason", v.reason);
  field("nondeterministic", v.nondeterministic);
  field("stream_of_task", v.stream_of_task);
  field("graph_build_ns", v.graph_build_ns);
  field("traced_ns", v.traced_ns);
  field("traced_iterations", v.traced_iterations);
  // The format has no key for `untraced`, and spells it as a reason.
  constexpr const char* untraced = "it was not traced";
  std::string no_records = v.untraced ? untraced : v.no_records;
  field("no_records", no_records);
  if constexpr (requires { v.no_records.clear(); }) {
    v.untraced = no_records == untraced;
    v.no_records = v.untraced ? "" : no_records;
  }
  field("samples_ns", v.samples);
}

void fields(Is<Cost> auto& v, auto&& field) {
  field("probe", v.probe);
  field("measure", v.measure);
  field("params", v.params.values);
  field("unit", v.unit);
  field("value", v.value);
  field("ci_low", v.low);
  field("ci_high", v.high);
  field("reason", v.reason);
  field("samples_ns", v.samples);
}

void fields(Is<CapturedTask> auto& v, auto&& field) {
  field("name", v.name);
  field("kernels", v.kernels);
  field("copies", v.copies);
  field("before_range", v.before_range);
  field("host_ns", v.host_ns);
  field("cloned_bytes", v.cloned_bytes);
}

void fields(Is<Site> auto& v, auto&& field) {
  field("task", v.task);
  field("name", v.name);
  field("source", v.source);
}

void fields(Is<BufferPart> auto& v, auto&& field) {
  field("variable", v.variable);
  field("address", v.address);
  field("bytes", v.bytes);
}

void fields(Is<Dependence> auto& v, auto&& field) {
  field("hazard", v.hazard);
  field("earlier", v.earlier);
  field("later", v.later);
  field("buffer", v.buffer);
  field("origin", v.origin);
}

void fields(Is<NeededCopy> auto& v, auto&& field) {
  field("site", v.site);
  field("buffer", v.buffer);
  field("input", v.input);
}

void fields(Is<HostWait> auto& v, auto&& field) {
  field("site", v.site);
  field("count", v.count);
  field("kept", v.kept);
}

void fields(Is<BlindSpot> auto& v, auto&& field) {
  field("kind", v.kind);
  field("site", v.site);
  field("detail", v.detail);
}

void fields(Is<HotspotFindings> auto& v, auto&& field) {
  field("dependences", v.dependences);
  field("copies", v.copies);
  field("waits", v.waits);
  field("varying", v.varying);
  field("blind_spot", v.blind_spot);
  field("commuting_atomics", v.commuting_atomics);
  field("multiplied", v.multiplied);
  field("uses_streams", v.uses_streams);
  field("uses_graphs", v.uses_graphs);
  field("python", v.python);
  field("own_work_ns", v.own_work_ns);
  field("without_waits_ns", v.without_waits_ns);
  field("uncapturable", v.uncapturable);
}

void fields(Is<SourceLines> auto& v, auto&& field) {
  field("file", v.file);
  field("function", v.function);
  field("first", v.first);
  field("last", v.last);
}

void fields(Is<SourceChange> auto& v, auto&& field) {
  field("lines", v.lines);
  field("instances", v.instances);
  field("branches", v.branches);
  field("after_join", v.after_join);
  field("streams", v.streams);
  field("speedup_alone", v.speedup_alone);
  field("speedup_with_earlier", v.speedup_with_earlier);
  field("extra_bytes", v.extra_bytes);
}

void fields(Is<PlannedOperation> auto& v, auto&& field) {
  field("number", v.number);
  field("name", v.name);
  field("stream", v.stream);
  field("waits_for", v.waits_for);
  field("file", v.file);
  field("line", v.line);
}

void fields(Is<StepPlan> auto& v, auto&& field) {
  field("loop", v.loop);
  field("framework", v.framework);
  field("launch", v.launch);
  field("work_ns", v.work_ns);
  field("critical_path_ns", v.critical_path_ns);
  field("candidates", v.candidates);
  field("priorities", v.priorities);
  field("extra_bytes", v.extra_bytes);
  field("speedup_without_renaming", v.speedup_without_renaming);
  field("speedup_with_whole_calls", v.speedup_with_whole_calls);
  field("changes", v.changes);
  field("operations", v.operations);
}

void fields(Is<Hotspot> auto& v, auto&& field) {
  field("tasks", v.tasks);
  field("kernel_ns", v.kernel_ns);
  field("independence", v.independence);
  field("dependence", v.dependence);
  field("varying_shapes", v.varying_shapes);
  field("conditions", v.conditions);
  field("notes", v.notes);
  // A run that lacks these is written back as it was read.
  constexpr bool reading = !std::is_const_v<std::remove_reference_t<decltype(v)>>;
  if (v.findings || reading) {
    field("findings", v.findings);
  }
  if (v.step || reading) {
    field("step", v.step);
  }
}

/// The plan's schedules are those of the rows.
void fields(Is<Experiment> auto& v, auto&& field) {
  field("workload", v.workload);
  field("params", v.arguments.values);
  field("tasks", v.plan.tasks);
  field("cache", v.plan.cache);
  field("iterations", v.plan.iterations);
  field("connections", v.connections);
  field("precision", v.plan.sampling.precision);
  field("max_seconds", v.plan.sampling.max_seconds);
  field("trace", v.plan.trace);
  field("foreign_share", v.foreign_share);
  field("task_ns", v.task_ns);
  field("scratch_bytes", v.scratch_bytes);
  if (v.kernel_gap_ns || !std::is_const_v<std::remove_reference_t<decltype(v)>>) {
    field("kernel_gap_ns", v.kernel_gap_ns);
  }
  field("hotspot", v.hotspot);
  field("rows", v.rows);
}

void fields(Is<Environment> auto& v, auto&& field) {
  field("device", v.device);
  field("gpu_uuid", v.gpu_uuid);
  field("driver", v.driver);
  field("driver_cuda", v.driver_cuda);
  field("toolkit_cuda", v.toolkit_cuda);
  field("power_limit_watts", v.power_limit_watts);
  field("cpu", v.cpu);
  field("settings", v.settings.values);
}

void fields(Is<Part> auto& v, auto&& field) {
  field("sweep", v.sweep);
  field("shard", v.shard);
  field("shards", v.shards);
  field("repeat", v.repeat);
}

void fields(Is<TracedDevice> auto& v, auto&& field) {
  field("params", v.params.values);
  field("kernels", v.kernels);
  field("kernel_sum_ns", v.kernel_sum_ns);
  field("busy_ns", v.busy_ns);
  field("overlapped_ns", v.overlapped_ns);
  field("active_ns", v.active_ns);
  field("span_ns", v.span_ns);
}

void fields(Is<Run> auto& v, auto&& field) {
  field("id", v.id);
  field("label", v.label);
  field("date", v.date);
  field("command", v.command);
  field("tailwave", v.version);
  field("min_gain", v.min_gain);
  field("stopped", v.stopped);
  field("part", v.part);
  field("traced", v.traced);
  field("environment", v.environment);
  field("experiments", v.experiments);
  field("costs", v.costs);
}

}  // namespace tailwave
