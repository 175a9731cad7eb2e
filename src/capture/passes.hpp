#pragma once

#include <cstdint>
#include <span>

#include "tailwave/trace.hpp"

namespace tailwave {

/// What one instance of the hotspot looked like. The hashes are 0 where calls were not followed.
struct Instance {
  std::size_t name = 0;
  std::size_t work = 0;    ///< A hash of its kernels' names.
  std::size_t shapes = 0;  ///< And one of their grids.
  std::size_t before = 0;  ///< A hash of the calls between it and the instance before.
  Ns gap_ns = 0;           ///< How long they took.
};

/// A pass of the program's loop has `period` instances, and one begins with instance `first`.
struct Passes {
  std::int64_t period = 1;
  std::int64_t first = 0;

  bool begin_with(std::int64_t instance) const { return (instance - first) % period == 0; }
};

/// The loop that the latest instances repeat. Where they are all alike, or nothing repeats, a pass
/// is taken to have `group` instances.
Passes find_passes(std::span<const Instance> history, int group);

}  // namespace tailwave
