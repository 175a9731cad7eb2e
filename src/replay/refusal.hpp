#pragma once

#include <fmt/format.h>

#include <string>
#include <string_view>

#include "tailwave/error.hpp"
#include "trace/call_table.hpp"

namespace tailwave {

/// The hotspot cannot be replayed faithfully.
struct Refusal : RunError {
  Refusal(std::string_view cause, std::string_view way_forward)
      : RunError("cannot replay this hotspot: " + std::string(cause) + ". " +
                 std::string(way_forward)) {}
};

inline constexpr std::string_view narrow_it =
    "Choose a range that leaves it out, or measure the work as a workload file (tailwave run "
    "my.cu)";

/// Says what the function is, and what to do about it.
inline Refusal refusal_of(std::string_view function) {
  const auto refusal = [&](std::string_view what, std::string_view way_forward = narrow_it) {
    return Refusal(fmt::format("it calls {}, which is {}", call_name(function), what), way_forward);
  };
  switch (classify_call(function).effect) {
    case Effect::reads_back:
      return refusal(
          "a host read-back: what the program does next may depend on it",
          "End the range before the read-back, and move read-backs out from between the ranges");
    case Effect::launches_graph:
    case Effect::begins_graph:
    case Effect::ends_graph:
      return refusal("part of a CUDA graph, whose kernels cannot be captured",
                     "Run the program without graphs, or use tailwave trace");
    case Effect::calls_host:
      return refusal("a host function, which cannot be run again");
    case Effect::moves_managed:
      return refusal("a use of managed memory, which cannot be cloned",
                     "Allocate it with cudaMalloc");
    case Effect::unloads:
      return refusal("an unloading of code that the replay may need");
    default:
      return refusal("not known to be harmless");
  }
}

}  // namespace tailwave
