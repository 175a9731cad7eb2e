#include "formats/nsys/nsys_tables.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "tailwave/record.hpp"

namespace tailwave {
namespace {

/// A global id packs a machine, a process and a thread, the last two in 24 bits each.
std::int64_t process_of(std::int64_t global) { return (global >> 24) & 0xffffff; }
Thread thread_of(std::int64_t global) { return {process_of(global), global & 0xffffff}; }

/// From `copyKind`, `srcKind` and `dstKind` in columns 7 to 9.
Op copy_of(const DatabaseRow& row) {
  // To and from a buffer, an array and managed memory.
  const int kind = row.small(7);
  const bool upload = kind == 1 || kind == 3 || kind == 11;
  if (!upload && kind != 2 && kind != 4 && kind != 12) {
    return {.kind = OpKind::device_copy};
  }
  const int host = upload ? 8 : 9;
  return {.kind = upload ? OpKind::upload : OpKind::download,
          .pageable = !row.is_null(host) && row.number(host) == 0};
}

}  // namespace

const NsysTables::Name& NsysTables::name(std::int64_t id) {
  const auto [entry, added] = names_.try_emplace(id);
  if (added) {
    std::string text = "(unnamed)";
    database_.for_each(
        "StringIds", {"value"}, [&](const DatabaseRow& row) { text = row.text(0); },
        fmt::format("id = {}", id));
    const std::scoped_lock lock(naming_);
    entry->second = {builder_.name(text), call_kind(text)};
  }
  return entry->second;
}

Index NsysTables::stream(const DatabaseRow& row) {
  const std::int64_t process = process_of(row.number(0));
  return builder_.stream_on(devices_.number(process, row.small(1)), process, row.number(2),
                            row.number(3));
}

// `start` and `end` are columns 5 and 6.
void NsysTables::add(const DatabaseRow& row, Op op) {
  op.start = row.number(5);
  op.end = row.number(6);
  op.stream = stream(row);
  builder_.add(op, static_cast<Correlation>(row.number(4)));
}

void NsysTables::add_kernel(const DatabaseRow& row) {
  const auto product = [&](int x) {
    return static_cast<std::uint64_t>(row.number(x)) * row.number(x + 1) * row.number(x + 2);
  };
  const bool green = row.number(18) != 0;
  const int clusters = row.small(19);
  green_ = green_ || green;
  add(row,
      {.shape = builder_.shape({.name = name(row.number(7)).index,
                                .grid = static_cast<std::int64_t>(product(8)),
                                .block = static_cast<int>(product(11)),
                                .registers = green ? 0 : row.small(14),
                                .shared_bytes = row.small(15) + row.small(16),
                                .carveout_percent = row.is_null(17) ? -1 : row.small(17),
                                .cluster_size = clusters > 0 ? static_cast<int>(product(20)) : 0,
                                .max_active_clusters = clusters})});
}

void NsysTables::read_ops() {
  std::size_t count = 0;
  for (const char* kind : {"KERNEL", "MEMCPY", "MEMSET", "GRAPH_TRACE"}) {
    count += database_.rows(fmt::format("CUPTI_ACTIVITY_KIND_{}", kind));
  }
  builder_.reserve_ops(count);
  gpu_rows(
      "CUPTI_ACTIVITY_KIND_KERNEL", [&](const DatabaseRow& row) { add_kernel(row); }, "start",
      "end", "demangledName|shortName", "gridX", "gridY", "gridZ", "blockX", "blockY", "blockZ",
      "registersPerThread", "staticSharedMemory", "dynamicSharedMemory",
      "sharedMemoryRequestedPercentage", "greenContextId", "maxActiveClusters", "clusterX",
      "clusterY", "clusterZ");
  gpu_rows(
      "CUPTI_ACTIVITY_KIND_MEMCPY", [&](const DatabaseRow& row) { add(row, copy_of(row)); },
      "start", "end", "copyKind", "srcKind", "dstKind");
  gpu_rows(
      "CUPTI_ACTIVITY_KIND_MEMSET",
      [&](const DatabaseRow& row) { add(row, {.kind = OpKind::memset}); }, "start", "end");
  gpu_rows(
      "CUPTI_ACTIVITY_KIND_GRAPH_TRACE",
      [&](const DatabaseRow& row) { add(row, {.kind = OpKind::graph}); }, "start", "end");
}

void NsysTables::read_calls() {
  builder_.reserve_calls(database_.rows("CUPTI_ACTIVITY_KIND_RUNTIME") +
                         database_.rows("CUPTI_ACTIVITY_KIND_OVERHEAD"));
  const bool has_events = database_.has("CUPTI_ACTIVITY_KIND_CUDA_EVENT");
  const auto add_call = [&](const DatabaseRow& row) {
    const Name& function = name(row.number(0));
    const int overhead = row.small(5);
    const bool loading = overhead == 6 || overhead == 7;  // A module, a function.
    const CallKind kind = loading ? CallKind::lazy_load : function.kind;
    if (kind != CallKind::other && (kind != CallKind::event_record || has_events)) {
      builder_.add(Call{.start = row.number(1),
                        .end = row.number(2),
                        .name = function.index,
                        .thread = builder_.thread(thread_of(row.number(3))),
                        .kind = kind},
                   loading ? 0 : static_cast<Correlation>(row.number(4)));
    }
  };
  for (const char* table : {"CUPTI_ACTIVITY_KIND_RUNTIME", "CUPTI_ACTIVITY_KIND_OVERHEAD"}) {
    database_.for_each(
        table, {"nameId", "start", "end", "globalTid", "correlationId", "overheadType"}, add_call);
  }
}

void NsysTables::read_page_faults() {
  const auto add_faults = [&](const DatabaseRow& row) {
    const std::int64_t process = process_of(row.number(2));
    builder_.add(Call{.start = row.number(0),
                      .end = row.number(1),
                      .name = builder_.name(page_faults_name),
                      .thread = builder_.thread({process, devices_.number(process, row.small(3))}),
                      .kind = CallKind::page_faults},
                 0);
  };
  database_.for_each("CUDA_UM_GPU_PAGE_FAULT_EVENTS", {"start", "end", "globalPid", "deviceId"},
                     add_faults);
}

void NsysTables::read_events() {
  const auto annotate = [&](const DatabaseRow& row) {
    // A synchronization that involves no event has the largest id.
    if (const auto event = static_cast<Index>(row.number(5)); event != no_index) {
      builder_.annotate(process_of(row.number(0)), static_cast<Correlation>(row.number(4)),
                        stream(row), event);
    }
  };
  gpu_rows("CUPTI_ACTIVITY_KIND_CUDA_EVENT", annotate, "eventId");
  gpu_rows("CUPTI_ACTIVITY_KIND_SYNCHRONIZATION", annotate, "eventId");
}

void NsysTables::read_ranges() {
  const auto add_range = [&](const DatabaseRow& row) {
    // A range can open before the capture begins, or still be open when it ends.
    const Ns start = std::max<Ns>(row.number(0), 1);
    builder_.add(
        Range{.start = start,
              .end = row.is_null(1) ? std::max(start, TraceBuilder::longest_ns) : row.number(1),
              .name = row.is_null(3) ? builder_.name(row.text(2)) : name(row.number(3)).index,
              .thread = builder_.thread(thread_of(row.number(4)))});
  };
  // Push and pop, start and end, and the same two from an NVTXT file.
  database_.for_each("NVTX_EVENTS", {"start", "end", "text", "textId", "globalTid"}, add_range,
                     "eventType in (59, 60, 70, 71)");
}

}  // namespace tailwave
