#pragma once

#include <mutex>
#include <unordered_map>

#include "formats/nsys/database.hpp"
#include "formats/nsys/nsys_devices.hpp"
#include "tailwave/trace_builder.hpp"

namespace tailwave {

/// Reads the record tables of an Nsight Systems export into a builder. Two of these can work at
/// once, one in read_ops() and one in read_calls(), if they share `naming`.
class NsysTables {
 public:
  NsysTables(Database& database, const NsysDevices& devices, TraceBuilder& builder,
             std::mutex& naming)
      : database_(database), devices_(devices), builder_(builder), naming_(naming) {}

  void read_ops();
  void read_calls();
  void read_page_faults();
  void read_events();
  void read_ranges();

  bool saw_green_context() const { return green_; }

 private:
  struct Name {
    Index index;
    CallKind kind;
  };

  const Name& name(std::int64_t id);
  Index stream(const DatabaseRow& row);
  void add(const DatabaseRow& row, Op op);
  void add_kernel(const DatabaseRow& row);

  /// The columns that every table of GPU records has come first, then `more`.
  template <class... Column>
  void gpu_rows(std::string_view table, const Database::Visitor& visit, Column... more) {
    database_.for_each(
        table, {"globalPid", "deviceId", "contextId", "streamId", "correlationId", more...}, visit);
  }

  Database& database_;
  const NsysDevices& devices_;
  TraceBuilder& builder_;
  std::mutex& naming_;
  std::unordered_map<std::int64_t, Name> names_;
  bool green_ = false;
};

}  // namespace tailwave
