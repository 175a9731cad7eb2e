#pragma once

#include <vector>

#include "tailwave/trace.hpp"

namespace tailwave {

/// More blocks than this are too many to store and to draw.
inline constexpr int most_block_spans = 20'000;

/// Where and when one thread block ran, by the GPU's own clock.
struct BlockSpan {
  Ns start = 0;
  Ns end = 0;
  int sm = 0;
  int task = 0;

  bool operator==(const BlockSpan&) const = default;
};

/// Every block of one run of the tasks.
struct BlockTrace {
  int sms = 0;
  int slots_per_sm = 0;  ///< The blocks that an SM holds at once.
  int grid = 0;          ///< The blocks in a kernel. 0 if the tasks' grids differ.
  std::vector<BlockSpan> spans;

  bool operator==(const BlockTrace&) const = default;
};

}  // namespace tailwave
