#pragma once

#include <span>
#include <vector>

#include "analysis/causes/cause.hpp"
#include "tailwave/trace.hpp"

namespace tailwave {

/// What, besides its own stream, an operation was ordered behind when it was launched.
struct Barrier {
  /// The latest release that the records show, or 0: an event, the legacy default stream, or the
  /// head of a hardware queue.
  Ns release = 0;
  Index call = no_index;  ///< The last stream wait before the launch.
  /// A host function before it. Its stream is not recorded, so it counts as that of the launch
  /// before.
  Index host_function = no_index;
  Cause cause = Cause::event_wait;
  bool unknown_event = false;  ///< It may wait on an event whose record the trace lacks.
};

/// One for each of `ops`, which are one device's.
std::vector<Barrier> find_barriers(const Trace& trace, std::span<const Op> ops);

}  // namespace tailwave
