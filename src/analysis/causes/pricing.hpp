#pragma once

#include <array>
#include <cstdint>
#include <deque>
#include <span>

#include "analysis/causes/stalls.hpp"

namespace tailwave {

/// What one cause cost.
struct Account {
  double cost_ns = 0;
  double assumed_ns = 0;  ///< The part under kernels of unknown occupancy.
  std::int64_t stalls = 0;
  Stall longest;

  void cite(const Stall& stall) {
    ++stalls;
    longest = stall.to - stall.from > longest.to - longest.from ? stall : longest;
  }
};
using Accounts = std::array<Account, cause_count>;

/// Charges the time of `stalls` in which others of `ops` ran, as far as the GPU had room then.
void price_stalls(const Trace& trace, std::span<const Op> ops, std::deque<Stall> stalls,
                  Accounts& accounts);

}  // namespace tailwave
