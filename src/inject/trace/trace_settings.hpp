#pragma once

#include <cstdint>
#include <limits>
#include <string>

#include "tailwave/trace.hpp"

namespace tailwave {

/// What `tailwave trace` tells the library, through the environment that children inherit.
struct TraceSettings {
  std::string path_prefix;  ///< Absolute. Each process adds its own name to it.
  std::string range;        ///< A name or shell pattern. Empty: record everything.
  Ns from_ns = 0;           ///< Both on the steady clock.
  Ns to_ns = std::numeric_limits<Ns>::max();
  std::int64_t most_bytes = 0;

  void variables(auto&& variable) {
    variable("TAILWAVE_TRACE_PREFIX", path_prefix);
    variable("TAILWAVE_TRACE_RANGE", range);
    variable("TAILWAVE_TRACE_FROM_NS", from_ns);
    variable("TAILWAVE_TRACE_TO_NS", to_ns);
    variable("TAILWAVE_TRACE_MOST_BYTES", most_bytes);
  }
};

}  // namespace tailwave
