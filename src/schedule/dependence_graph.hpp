#pragma once

#include <set>
#include <vector>

#include "schedule/renaming.hpp"
#include "schedule/step_order.hpp"

namespace tailwave {

/// A conflict whose ends are nodes.
using Edge = Conflict;

struct DependenceGraph {
  std::vector<Use> uses;  ///< In the order of their nodes.
  Flow flow;              ///< Before renaming.
  Renaming renaming;
  /// For each node, the task that it runs with. Work between two tasks follows its producer.
  std::vector<int> lanes;
  /// For each node, how many barriers come before it.
  std::vector<int> segments;
  std::vector<bool> barriers;  ///< For each node: it is a wait that has to stay.
  std::vector<Edge> edges;     ///< After renaming, and sorted by `to`.

  bool shares_atomics(const Edge& edge) const {
    return edge.hazard == Hazard::atomics && lanes[edge.from] != lanes[edge.to];
  }
  /// Call once atomics that lanes share are known to commute.
  void drop_shared_atomics() {
    std::erase_if(edges, [&](const Edge& edge) { return shares_atomics(edge); });
  }
};

/// The buffers of `pinned` nodes are not renamed. Nor is any, if a node was not observed.
DependenceGraph build_graph(const Survey& survey, const std::set<int>& pinned = {},
                            const RenamingGoal& goal = {});

/// The same graph with other buffers renamed.
DependenceGraph rename_for(const Survey& survey, DependenceGraph graph, const std::set<int>& pinned,
                           const RenamingGoal& goal);

/// For each lane, the size of the buffers that were renamed for it.
std::vector<std::int64_t> copied_bytes(const DependenceGraph& graph, std::size_t lanes);

/// The nodes that put work on the GPU, which leaves out the waits.
std::vector<int> work_nodes(const Survey& survey);

/// An entry for each of those, whose task is its lane.
Precedence precedence_of(const Survey& survey, const DependenceGraph& graph,
                         bool keep_barriers = true);

/// An observed reason why one task has to wait for another.
struct TaskEdge {
  int origin = 0;  ///< A node of the earlier task: the edge's own, or one that leads to it.
  Edge edge;
};

/// For each task that depends on an earlier one, its most telling edge.
std::vector<TaskEdge> task_edges(const Survey& survey, const DependenceGraph& graph);

/// All nodes, taking always the latest that the edges and barriers allow.
std::vector<int> latest_first(const DependenceGraph& graph);

/// Adds to `marked` each node that reads, at any remove, what a marked one wrote.
std::vector<bool> with_readers(const DependenceGraph& graph, std::vector<bool> marked);

}  // namespace tailwave
