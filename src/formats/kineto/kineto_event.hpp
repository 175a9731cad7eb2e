#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "tailwave/trace_builder.hpp"

namespace tailwave {

enum class KinetoCategory : std::uint8_t {
  unread,  ///< The event's `cat` has not come yet.
  other,
  kernel,
  copy,
  memset,
  call,
  sync,
  overhead,
  annotation,
  operation,
};

KinetoCategory kineto_category(std::string_view cat);

/// What XLA's arguments tell in place of a category and a name.
struct XlaDetails {
  KinetoCategory work = KinetoCategory::other;
  bool pageable = false;
  bool blocking = false;
  std::optional<CallKind> call;
};

/// The fields of one entry of `traceEvents` that tailwave uses.
struct KinetoEvent {
  KinetoCategory category = KinetoCategory::unread;
  std::optional<Ns> start;
  std::optional<Ns> duration = 0;
  std::int64_t pid = 0;
  std::int64_t tid = 0;
  std::optional<std::int64_t> device;
  std::optional<std::int64_t> stream;
  std::int64_t channel = -1;
  std::int64_t context = 0;
  std::int64_t correlation = 0;
  std::int64_t registers = 0;
  std::int64_t shared_bytes = 0;
  std::int64_t grid = 0;
  std::int64_t block = 0;
  XlaDetails xla;
};

/// Multiplies a grid's or a block's size, which starts at 0, by one of its extents.
void add_dimension(std::int64_t& size, std::string_view extent);

void add_kineto_event(TraceBuilder& builder, const KinetoEvent& event, std::string_view name);

/// From an entry of `deviceProperties`.
Device kineto_device(std::map<std::string, std::string> properties);

/// Exact, where a double would lose up to 125 ns. Unknown if negative, too large or no number.
std::optional<Ns> microseconds_to_ns(std::string_view number);

/// The number in "7" or "stream 7". Other text gets a number that stands for it.
std::int64_t kineto_id(std::string_view text);

}  // namespace tailwave
