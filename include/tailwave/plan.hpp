#pragma once

#include <array>
#include <compare>
#include <cstdint>
#include <string_view>
#include <vector>

namespace tailwave {

/// `as_written` is a replayed program's own time. It is a row, and never part of a plan.
enum class Launch : std::uint8_t { live, gated, graph, as_written };
enum class Order : std::uint8_t { depth, breadth };
enum class Cache : std::uint8_t { warm, flushed };
/// Other ways to fill a tail, both on one stream: all tasks in one launch, and programmatic
/// dependent launch.
enum class Remedy : std::uint8_t { none, batched, pdl };
/// How priority goes from the first stream, which gets the longest task, to the last.
enum class Priority : std::uint8_t { equal, falling, rising };

/// A workload file may meet an old nvcc, which cannot evaluate std::to_array on string views.
template <class... Names>
constexpr std::array<std::string_view, sizeof...(Names)> spellings(Names... names) {
  return {names...};
}

/// The spelling of each value in options and files, in the enumeration's order.
template <class Enum>
inline constexpr auto enum_names = nullptr;
template <>
inline constexpr auto enum_names<Launch> = spellings("live", "gated", "graph", "as-written");
template <>
inline constexpr auto enum_names<Order> = spellings("depth", "breadth");
template <>
inline constexpr auto enum_names<Cache> = spellings("warm", "flushed");
template <>
inline constexpr auto enum_names<Remedy> = spellings("none", "batched", "pdl");
template <>
inline constexpr auto enum_names<Priority> = spellings("equal", "falling", "rising");

template <class Enum>
constexpr std::string_view name_of(Enum value) {
  return enum_names<Enum>.at(static_cast<std::size_t>(value));
}

/// One way to run the tasks. One stream with no remedy is the serial baseline.
struct Schedule {
  Launch launch = Launch::live;
  int streams = 1;
  Order order = Order::depth;
  Remedy remedy = Remedy::none;
  Priority priority = Priority::equal;

  bool serial() const { return streams == 1 && remedy == Remedy::none; }
  /// Only these can be a verdict's choice. The others are measured against it.
  bool plain() const { return remedy == Remedy::none && priority == Priority::equal; }

  auto operator<=>(const Schedule&) const = default;
};

struct Sampling {
  double precision = 0.01;  ///< Stop when every median's interval is within this share of it.
  double max_seconds = 1.5;

  bool operator==(const Sampling&) const = default;
};

/// What the runner is to measure on one workload.
struct Plan {
  int tasks = 4;
  std::vector<Schedule> schedules;  ///< Holds the serial baseline of every launch mode in it.
  Cache cache = Cache::warm;
  int iterations = 1;  ///< Back to back in one sample, as in a program's loop.
  Sampling sampling;
  bool trace = true;

  bool operator==(const Plan&) const = default;
};

}  // namespace tailwave
