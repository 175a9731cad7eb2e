#pragma once

#include <fmt/format.h>

#include <string>
#include <string_view>

#include "tailwave/error.hpp"

namespace tailwave {

inline constexpr std::string_view narrow_it =
    "Choose a range that leaves it out, or measure the work as a workload file (tailwave run "
    "my.cu)";

/// The hotspot cannot be replayed faithfully.
struct Refusal : RunError {
  explicit Refusal(std::string_view cause, std::string_view way_forward = narrow_it)
      : RunError(fmt::format("cannot replay this hotspot: {}. {}", cause, way_forward)) {}
};

/// The message of a refusal, with the place in the program's source where that is known.
inline std::string at_source(std::string_view message, std::string_view source) {
  return source.empty() ? std::string(message) : fmt::format("{}: {}", source, message);
}

}  // namespace tailwave
