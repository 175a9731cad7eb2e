#pragma once

#include <bitset>
#include <vector>

#include "schedule/dependence_graph.hpp"

namespace tailwave::testing {

/// For each node, all that it must come after.
using Reach = std::vector<std::bitset<64>>;

/// Before renaming.
inline Reach reach_of(const DependenceGraph& graph) {
  Reach reach(graph.lanes.size());
  for (const Conflict& conflict : graph.flow.conflicts) {
    const int from = graph.uses[conflict.from].node;
    (reach[graph.uses[conflict.to].node] |= reach[from]).set(from);
  }
  return reach;
}

/// By trying every pair.
inline Reach reach_of(const std::vector<Footprint>& footprints) {
  Reach reach(footprints.size());
  for (std::size_t to = 0; to < reach.size(); ++to) {
    for (std::size_t from = 0; from < to; ++from) {
      const Footprint& a = footprints[from];
      const Footprint& b = footprints[to];
      if (!((a.changes() & b.all()) | (a.all() & b.changes())).empty()) {
        (reach[to] |= reach[from]).set(from);
      }
    }
  }
  return reach;
}

}  // namespace tailwave::testing
