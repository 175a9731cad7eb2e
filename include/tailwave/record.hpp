#pragma once

#include <cstdint>
#include <functional>
#include <string_view>
#include <variant>

#include "tailwave/trace.hpp"

namespace tailwave {

// A process's activity records as plain values, in no order. Their text is borrowed: it lasts only
// as long as the call that hands them over.

struct OpRecord {
  Ns start = 0;
  Ns end = 0;
  OpKind kind = OpKind::kernel;
  bool pageable = false;
  std::uint32_t device = 0;
  std::uint32_t context = 0;
  std::uint32_t stream = 0;
  std::uint32_t channel = 0;
  std::uint32_t correlation = 0;
  std::string_view name;  ///< Of a kernel, mangled.
  Shape shape;            ///< Of a kernel, but for the name.
};

struct CallRecord {
  Ns start = 0;
  Ns end = 0;
  std::uint32_t thread = 0;
  std::uint32_t correlation = 0;
  std::string_view name;
};

/// The name of the CallRecord that stands for the driver loading a kernel on first use.
inline constexpr std::string_view lazy_load_name = "lazy function loading";

/// And that of one that stands for a group of the GPU's page faults.
inline constexpr std::string_view page_faults_name = "page faults";

/// The stream and event of a synchronization or an event call; no_index where it has none.
struct CallTargetRecord {
  std::uint32_t correlation = 0;
  std::uint32_t context = 0;
  std::uint32_t stream = no_index;
  std::uint32_t event = no_index;
};

struct StreamRecord {
  std::uint32_t context = 0;
  std::uint32_t stream = 0;
  StreamKind kind = StreamKind::unknown;
};

/// One end of an NVTX range. Only the opening one has a name.
struct RangeEdgeRecord {
  Ns time = 0;
  std::uint32_t id = 0;
  std::uint32_t thread = 0;
  bool opens = false;
  std::string_view name;
};

struct DroppedRecords {
  std::int64_t count = 0;
};

using Record = std::variant<OpRecord, CallRecord, CallTargetRecord, StreamRecord, RangeEdgeRecord,
                            DroppedRecords>;
using RecordSink = std::function<void(const Record&)>;

}  // namespace tailwave
