#pragma once

#include <cstdint>
#include <functional>
#include <span>

#include "analysis/causes/cause.hpp"
#include "tailwave/trace.hpp"

namespace tailwave {

/// An interval in which an operation could have been running, but for one cause.
struct Stall {
  enum class Gpu : std::uint8_t {
    busy,  ///< Only the time in which something else ran counts.
    idle,
    paused,   ///< Idle, by the program's own choice. It has no cause.
    tracing,  ///< Idle for no longer than the profiler delays a launch.
  };

  Ns from = 0;
  Ns to = 0;
  Index op = 0;
  Index call = no_index;  ///< The call at fault, where there is one.
  Cause cause = Cause::launch_bound;
  Gpu gpu = Gpu::busy;
  bool if_alone = false;   ///< Counts only while one thing runs and nothing else is stalled.
  bool ends_step = false;  ///< As in Wait.
};

/// Finds why each of `ops` started no sooner. They are one device's, sorted by start.
void for_each_stall(const Trace& trace, std::span<const Op> ops,
                    const std::function<void(const Stall&)>& visit);

}  // namespace tailwave
