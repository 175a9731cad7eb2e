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
  std::int64_t holds = 0;
  Hold longest;

  void cite(const Hold& hold) {
    ++holds;
    longest = hold.to - hold.from > longest.to - longest.from ? hold : longest;
  }
};
using Accounts = std::array<Account, cause_count>;

/// Charges the time of `holds` in which others of `ops` ran, as far as the GPU had room then.
void price_holds(const Trace& trace, std::span<const Op> ops, std::deque<Hold> holds,
                 Accounts& accounts);

}  // namespace tailwave
