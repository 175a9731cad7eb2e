#pragma once

#include <array>
#include <cstdint>
#include <deque>
#include <span>
#include <vector>

#include "analysis/causes/stalls.hpp"

namespace tailwave {

/// What one cause cost.
struct Account {
  double cost_ns = 0;
  double assumed_ns = 0;  ///< The part under kernels of unknown occupancy.
  std::int64_t stalls =
      0;  ///< The calls at fault, or where there are none, the stalled operations.
  Stall longest;
  std::array<std::vector<bool>, 2> cited;

  void cite(const Stall& stall) {
    const bool has_call = stall.call != no_index;
    std::vector<bool>& seen = cited.at(has_call ? 1 : 0);
    const std::size_t index = has_call ? stall.call : stall.op;
    if (index >= seen.size()) {
      seen.resize(2 * (index + 1));
    }
    stalls += seen[index] ? 0 : 1;
    seen[index] = true;
    longest = stall.to - stall.from > longest.to - longest.from ? stall : longest;
  }
};
using Accounts = std::array<Account, cause_count>;

/// Charges the time of `stalls` in which others of `ops` ran, as far as the GPU had room then.
void price_stalls(const Trace& trace, std::span<const Op> ops, std::deque<Stall> stalls,
                  Accounts& accounts);

}  // namespace tailwave
