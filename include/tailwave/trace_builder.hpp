#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <tuple>
#include <unordered_map>
#include <vector>

#include "tailwave/trace.hpp"

namespace tailwave {

/// Joins a call to the work that it launched. Unique only within a process; 0 means none.
using Correlation = std::uint32_t;

/// The kind of a runtime or driver API function, whatever its variant (`_ptsz`, `_v7000`, `Ex`).
CallKind call_kind(std::string_view function);

/// An API function's name without its version suffix, as the program's source spells it.
std::string_view call_name(std::string_view function);

/// Collects records that come in any order, and sorts and links them into a Trace.
/// One thread may add shapes, streams and operations while another adds threads and calls, if
/// they take turns at name().
class TraceBuilder {
 public:
  /// Nothing in a trace lasts longer than 30 days.
  static constexpr Ns longest_ns = Ns{30} * 24 * 3600 * 1'000'000'000;

  Index name(std::string_view text);
  Index shape(const Shape& value);
  Index thread(const Thread& value);
  Index stream(std::int64_t process, std::int64_t context, std::int64_t id);
  /// For files whose stream ids are unique only on a device. Use this or stream(), not both.
  Index stream_on(int device, std::int64_t process, std::int64_t context, std::int64_t id);

  /// Fills in what other records tell about a stream: its device and kind.
  Stream& stream_at(Index index) { return trace_.streams[index]; }

  /// Spares the copying, and the memory, of growing to a size that is known beforehand.
  void reserve_ops(std::size_t count) { trace_.ops.reserve(count); }
  void reserve_calls(std::size_t count) { calls_.reserve(count); }

  void add(Device device);
  void add(const Op& op, Correlation correlation);
  void add(const Call& call, Correlation correlation);
  void add(const Range& range);

  /// Gives a call its stream and event, which profilers keep in a record of their own.
  void annotate(std::int64_t process, Correlation correlation, Index stream, Index event);

  void count_dropped(std::int64_t records) { trace_.dropped_records += records; }

  Trace finish() &&;

 private:
  struct Annotation {
    std::int64_t process;
    Correlation correlation;
    Index stream;
    Index event;
  };
  struct TextHash {
    using is_transparent = void;
    std::size_t operator()(std::string_view text) const {
      return std::hash<std::string_view>{}(text);
    }
  };

  bool possible(Ns start, Ns end);
  void keep(const Call& call, Correlation correlation);
  void end_polling(Call& loop);
  void drop_unplaced();
  void drop_overruns();
  void link_calls();

  Trace trace_;
  std::unordered_map<std::string, Index, TextHash, std::equal_to<>> names_;
  std::map<Shape, Index> shapes_;
  std::map<Thread, Index> threads_;
  std::map<std::tuple<std::int64_t, std::int64_t, std::int64_t, int>, Index> streams_;
  std::vector<Annotation> annotations_;
  /// On a cache line of their own, away from the thread that adds operations.
  alignas(64) std::vector<Call> calls_;
  std::vector<Correlation> correlations_;  ///< Of the calls.
  std::vector<Call> polling_;  ///< By thread: the queries that it has just made, as one call.
};

}  // namespace tailwave
