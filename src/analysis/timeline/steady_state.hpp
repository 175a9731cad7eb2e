#pragma once

#include <optional>
#include <span>

#include "tailwave/trace.hpp"

namespace tailwave {

/// The passes of a program's main loop once it is warm.
struct SteadyState {
  std::span<const Op> ops;
  std::int64_t steps = 0;
  std::span<const Op> typical;  ///< The operations of the step of median length.
  Ns step_ns = 0;               ///< From its first operation to the next step's.
  bool may_be_tasks = false;    ///< The passes are short, and the host waits for none of them.
};

/// `ops` are one device's, sorted by start. Nothing unless PyTorch's profiler has marked steps, or
/// a loop has most of the kernels.
std::optional<SteadyState> find_steady_state(const Trace& trace, std::span<const Op> ops);

}  // namespace tailwave
