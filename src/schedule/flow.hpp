#pragma once

#include <span>
#include <vector>

#include "schedule/footprint.hpp"
#include "tailwave/hotspot.hpp"

namespace tailwave {

/// The part of an operation's footprint that it reaches through one of its arguments.
struct Use {
  int node = 0;
  Address pointer = 0;  ///< 0 if no argument leads there.
  Footprint footprint;
};

/// Each byte goes to the nearest pointer below it in its allocation, or else to the nearest above.
std::vector<Use> find_uses(const Survey& survey);

/// Two uses that must keep their order.
struct Conflict {
  Hazard hazard = Hazard::read_after_write;
  int from = 0;
  int to = 0;
  Address address = 0;  ///< Of the first byte that they share.
  std::int64_t bytes = 0;
};

struct Flow {
  std::vector<Conflict> conflicts;  ///< Sorted by `to`. Those that others imply may be left out.
  std::vector<Bytes> inputs;        ///< For each use: what it reads from before the first use.
  std::vector<Bytes> results;       ///< For each use: what it is the last to change.
};

/// Follows every byte through the uses, in time near linear in their runs.
Flow follow(std::span<const Use> uses);

}  // namespace tailwave
