#pragma once

#include "capture/capture.hpp"
#include "capture/program_times.hpp"
#include "formats/run/run_fields.hpp"
#include "schedule/footprint.hpp"

// The layout of a capture's index, and of a survey. docs/formats.md describes the result.
namespace tailwave {

template <>
inline constexpr auto enum_names<Action> =
    spellings("kernel", "copy", "memset", "upload", "download", "wait");
template <>
inline constexpr auto enum_names<Waiting> = spellings("no", "wait", "poll");
template <>
inline constexpr auto enum_names<MemoryKind> = spellings("device", "managed", "pinned");

void fields(Is<Extent> auto& v, auto&& field) {
  field("begin", v.begin);
  field("end", v.end);
}

void fields(Is<Lines> auto& v, auto&& field) {
  field("begin", v.begin);
  field("end", v.end);
  field("mask", v.mask);
}

void fields(Is<Footprint> auto& v, auto&& field) {
  field("reads", v.reads);
  field("writes", v.writes);
  field("updates", v.updates);
}

void fields(Is<Node> auto& v, auto&& field) {
  field("task", v.task);
  field("between", v.between);
  field("waiting", v.waiting);
  field("unobserved", v.unobserved);
  field("footprint", v.footprint);
  field("pointers", v.pointers);
}

void fields(Is<Survey> auto& v, auto&& field) {
  field("nodes", v.nodes);
  field("allocations", v.allocations);
  field("fixed", v.fixed);
  field("shared_with_host", v.shared_with_host);
  field("host_buffers", v.host_buffers);
}

void fields(Is<Blob> auto& v, auto&& field) {
  field("offset", v.offset);
  field("bytes", v.bytes);
  field("checksum", v.checksum);
}

void fields(Is<Frame> auto& v, auto&& field) {
  field("file", v.file);
  field("line", v.line);
  field("function", v.function);
  field("offset", v.offset);
}

void fields(Is<Allocation> auto& v, auto&& field) {
  field("extent", v.extent);
  field("kind", v.kind);
}

void fields(Is<Chunk> auto& v, auto&& field) {
  field("extent", v.extent);
  field("digest", v.digest);
  field("data", v.data);
  field("final_digest", v.final_digest);
}

void fields(Is<Variable> auto& v, auto&& field) {
  field("name", v.name);
  field("extent", v.extent);
  field("constant", v.constant);
  field("managed", v.managed);
  field("data", v.data);
}

void fields(Is<Module> auto& v, auto&& field) {
  field("image", v.image);
  field("variables", v.variables);
}

void fields(Is<Texture> auto& v, auto&& field) {
  field("handle", v.handle);
  field("resource", v.resource);
  field("sampling", v.sampling);
  field("view", v.view);
  field("array", v.array);
  field("data", v.data);
  field("memory", v.memory);
}

void fields(Is<Setting> auto& v, auto&& field) {
  field("id", v.id);
  field("value", v.value);
}

void fields(Is<KernelLaunch> auto& v, auto&& field) {
  field("module", v.module);
  field("symbol", v.symbol);
  field("grid", v.grid);
  field("block", v.block);
  field("shared_bytes", v.shared_bytes);
  field("offsets", v.offsets);
  field("function_attributes", v.function_attributes);
  field("attributes", v.attributes);
}

void fields(Is<Layout> auto& v, auto&& field) {
  field("pitch", v.pitch);
  field("rows", v.rows);
}

void fields(Is<Transfer> auto& v, auto&& field) {
  field("width", v.width);
  field("height", v.height);
  field("depth", v.depth);
  field("to", v.to);
  field("from", v.from);
  field("element_bytes", v.element_bytes);
  field("value", v.value);
  field("pageable", v.pageable);
  field("data", v.data);
}

void fields(Is<Operation> auto& v, auto&& field) {
  field("action", v.action);
  field("name", v.name);
  field("task", v.task);
  field("between", v.between);
  field("stream", v.stream);
  field("in_graph", v.in_graph);
  field("waiting", v.waiting);
  field("stack", v.stack);
  field("new_frames", v.new_frames);
  field("launch_stack", v.launch_stack);
  field("host_ns", v.host_ns);
  field("own_work_ns", v.own_work_ns);
  field("gpu_ns", v.gpu_ns);
  field("arguments", v.arguments);
  field("kernel", v.kernel);
  field("transfer", v.transfer);
}

void fields(Is<Capture> auto& v, auto&& field) {
  field("environment", v.environment);
  field("by_kernel", v.by_kernel);
  field("pattern", v.pattern);
  field("task_names", v.task_names);
  field("first_instance", v.first_instance);
  field("copies", v.copies);
  field("python", v.python);
  field("stack_bytes", v.stack_bytes);
  field("heap_bytes", v.heap_bytes);
  field("allocations", v.allocations);
  field("chunks", v.chunks);
  field("modules", v.modules);
  field("textures", v.textures);
  field("operations", v.operations);
  field("stacks", v.stacks);
  field("notes", v.notes);
}

void fields(Is<TimedGroup> auto& v, auto&& field) {
  field("wall_ns", v.wall_ns);
  field("host_ns", v.host_ns);
  field("one_by_one", v.one_by_one);
  field("traced", v.traced);
}

void fields(Is<TracedGroup> auto& v, auto&& field) {
  field("kernel_ns", v.kernel_ns);
  field("same_shapes", v.same_shapes);
}

void fields(Is<Observations> auto& v, auto&& field) {
  field("timed", v.timed);
  field("traced", v.traced);
  field("one_by_one", v.one_by_one);
}

}  // namespace tailwave
