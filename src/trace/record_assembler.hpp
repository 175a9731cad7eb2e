#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <unordered_map>

#include "tailwave/record.hpp"
#include "tailwave/trace_builder.hpp"

namespace tailwave {

/// Puts one process's records, live or from a recording, into a trace.
class RecordAssembler {
 public:
  RecordAssembler(TraceBuilder& builder, std::int64_t process)
      : builder_(&builder), process_(process) {}

  void add(const Record& record);

  /// Ends the ranges that never closed at the last time seen.
  void close_open_ranges();

 private:
  struct CallType {
    Index name;
    CallKind kind;
  };

  void take(const OpRecord& record);
  void take(const CallRecord& record);
  void take(const CallTargetRecord& record);
  void take(const StreamRecord& record);
  void take(const RangeEdgeRecord& record);
  void take(const DroppedRecords& record);

  TraceBuilder* builder_;
  std::int64_t process_;
  Ns last_time_ = 0;
  std::map<std::string, Index, std::less<>> kernel_names_;
  std::map<std::string, CallType, std::less<>> call_types_;
  std::unordered_map<std::uint32_t, Range> half_ranges_;
};

}  // namespace tailwave
