#pragma once

#include <string>
#include <string_view>

#include "tailwave/error.hpp"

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

}  // namespace tailwave
