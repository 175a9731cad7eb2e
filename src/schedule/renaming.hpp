#pragma once

#include <functional>
#include <limits>
#include <set>
#include <span>
#include <vector>

#include "schedule/flow.hpp"

namespace tailwave {

/// Renamed buffers lie from here on, above every real address.
inline constexpr Address fresh_memory = Address{1} << 60;

/// A buffer that is given memory of its own.
struct Move {
  Extent extent;
  int use = 0;         ///< The use whose conflict with another lane this removes.
  bool input = false;  ///< One of the two overwrites what the other reads from before the hotspot.
};

struct Renaming {
  std::vector<Address> distance;  ///< For each use: how far it moves, or 0.
  std::vector<Move> moves;
  Address fresh_bytes = 0;
  std::vector<Conflict> conflicts;  ///< Those that are left, at the program's addresses.
};

/// What renaming is for, where that is not to separate lanes.
struct RenamingGoal {
  /// Whether the later of two nodes is to be free to start before the earlier has finished.
  std::function<bool(int earlier, int later)> frees;
  Address most_bytes = std::numeric_limits<Address>::max();
};

/// Uses that pass bytes to each other form a web, which can only move as a whole. Moves the webs
/// that tie two lanes together only because they share addresses. Uses of `pinned` nodes stay.
Renaming rename(const Survey& survey, std::span<const Use> uses, const Flow& flow,
                std::span<const int> lane_of_node, const std::set<int>& pinned,
                const RenamingGoal& goal);

}  // namespace tailwave
