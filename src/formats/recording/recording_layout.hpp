#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <variant>

#include "base/checksum.hpp"
#include "formats/run/run_fields.hpp"
#include "tailwave/record.hpp"

// The layout of a recording, once for its writer and its reader. docs/formats.md describes it.
namespace tailwave::recording {

inline constexpr std::string_view magic = "tailwave recording\n";
inline constexpr std::string_view extension = ".twr";
inline constexpr std::uint8_t version = 1;

struct BlockHeader {
  std::uint32_t bytes = 0;
  std::uint32_t checksum = 0;
};
inline constexpr std::uint32_t largest_block = 1 << 26;

struct Process {
  std::int64_t id = 0;
  int rank = -1;
  Arguments settings;
};

/// A sentence for the report.
struct Note {
  std::string_view text;
};

/// The process ended in good order.
struct End {};

/// The position in this list is stored: add only to its end.
using Entry = std::variant<OpRecord, CallRecord, CallTargetRecord, StreamRecord, RangeEdgeRecord,
                           DroppedRecords, Process, Device, Note, End>;

/// What starts an item of a block. From `first_type` on, it is an entry of a type defined before.
enum class Tag : std::uint8_t { define_type, forget_types, first_type };

// Each entry has a part that it shares with many others, stored once as a type, and a part of its
// own. `code.time` and `code.id` store the difference from the last time or id.

void type_part(Is<OpRecord> auto& v, auto& code) {
  code(v.kind, v.pageable, v.device, v.context, v.stream, v.channel, v.name, v.shape.grid,
       v.shape.block, v.shape.registers, v.shape.shared_bytes, v.shape.carveout_percent,
       v.shape.cluster_size, v.shape.max_active_clusters);
}
void type_part(Is<CallRecord> auto& v, auto& code) { code(v.thread, v.name); }
void type_part(Is<CallTargetRecord> auto& v, auto& code) { code(v.context, v.stream); }
void type_part(Is<StreamRecord> auto& v, auto& code) { code(v.context, v.stream, v.kind); }
void type_part(Is<RangeEdgeRecord> auto& v, auto& code) { code(v.thread, v.opens, v.name); }
void type_part(Is<DroppedRecords> auto& v, auto& code) { code(v.count); }
void type_part(Is<Process> auto& v, auto& code) { code(v.id, v.rank, v.settings.values); }
void type_part(Is<Device> auto& v, auto& code) { code(v); }
void type_part(Is<Note> auto& v, auto& code) { code(v.text); }
void type_part(Is<End> auto& /*v*/, auto& /*code*/) {}

template <class T>
void own_part(T& v, auto& code) {
  if constexpr (Is<T, OpRecord> || Is<T, CallRecord>) {
    code.time(v.start);
    code.time(v.end);
    code.id(v.correlation);
  } else if constexpr (Is<T, CallTargetRecord>) {
    code.id(v.correlation);
    code(v.event);
  } else if constexpr (Is<T, RangeEdgeRecord>) {
    code.time(v.time);
    code(v.id);
  }
}

}  // namespace tailwave::recording
