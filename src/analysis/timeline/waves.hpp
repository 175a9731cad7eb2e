#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "tailwave/trace.hpp"

namespace tailwave {

struct Occupancy {
  int blocks_per_sm = 0;
  std::int64_t wave_blocks = 0;  ///< The blocks that the whole GPU holds at once.
  double waves = 0;
  std::string_view limit;  ///< "threads", "registers", "shared memory" or "blocks".
};

/// Unknown where the shape or the device is not recorded in full, or the block cannot fit.
std::optional<Occupancy> occupancy(const Shape& shape, const Device& device);

/// The share of its block slots that a kernel running alone leaves idle: 1 - W/ceil(W).
double idle_share(double waves);

/// The wave model's speed-up for equal tasks dealt out to streams: T ceil(W)/ceil(T W) on T
/// streams.
double wave_model_speedup(double waves, int tasks, int streams);

}  // namespace tailwave
