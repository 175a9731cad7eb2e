#include "schedule/dependence_graph.hpp"

#include <algorithm>
#include <map>

#include "schedule/topological_order.hpp"

namespace tailwave {
namespace {

std::vector<int> find_lanes(const Survey& survey, const DependenceGraph& graph) {
  std::vector<int> lanes(survey.nodes.size());
  std::ranges::transform(survey.nodes, lanes.begin(), &Node::task);
  std::vector<bool> anchored(lanes.size());
  for (const Conflict& conflict : graph.flow.conflicts) {
    const int from = graph.uses[conflict.from].node;
    const int to = graph.uses[conflict.to].node;
    if (survey.nodes[to].between && conflict.hazard == Hazard::read_after_write) {
      lanes[to] = anchored[to] ? std::max(lanes[to], lanes[from]) : lanes[from];
      anchored[to] = true;
    }
  }
  return lanes;
}

void find_barriers(const Survey& survey, DependenceGraph& graph) {
  const Bytes visible = survey.shared_with_host | survey.host_buffers;
  bool touched = false;
  bool changed = false;
  int segment = 0;
  for (const Node& node : survey.nodes) {
    const bool barrier =
        (node.waiting == Waiting::wait && touched) || (node.waiting == Waiting::poll && changed);
    changed = !barrier && (changed || !(node.footprint.changes() & visible).empty());
    touched = !barrier && (touched || changed || !(node.footprint.reads & visible).empty() ||
                           (node.unobserved && !survey.shared_with_host.empty()));
    graph.barriers.push_back(barrier);
    graph.segments.push_back(segment);
    segment += barrier ? 1 : 0;
  }
}

void add_observed_edges(const Survey& survey, DependenceGraph& graph) {
  for (Edge edge : graph.renaming.conflicts) {
    edge.from = graph.uses[edge.from].node;
    edge.to = graph.uses[edge.to].node;
    // After a barrier the host has taken what it wanted from its buffer, and may use it again.
    const bool reused = edge.hazard != Hazard::read_after_write &&
                        graph.segments[edge.from] != graph.segments[edge.to] &&
                        !within(survey.host_buffers, {edge.address, edge.address + 1}).empty();
    if (!reused) {
      graph.edges.push_back(edge);
    }
  }
}

void add_unobserved_edges(const Survey& survey, std::vector<Edge>& edges) {
  int last = -1;
  for (int node = 0; node < std::ssize(survey.nodes); ++node) {
    const bool unobserved = survey.nodes[node].unobserved;
    for (int from = std::max(last, 0); from < (unobserved ? node : last + 1); ++from) {
      edges.push_back({Hazard::unobserved, from, node});
    }
    last = unobserved ? node : last;
  }
  std::ranges::stable_sort(edges, {}, &Edge::to);
}

bool any_unobserved(const Survey& survey) {
  return std::ranges::any_of(survey.nodes, &Node::unobserved);
}

}  // namespace

DependenceGraph build_graph(const Survey& survey, const std::set<int>& pinned,
                            const RenamingGoal& goal) {
  DependenceGraph graph{.uses = find_uses(survey)};
  graph.flow = follow(graph.uses);
  graph.lanes = find_lanes(survey, graph);
  find_barriers(survey, graph);
  return rename_for(survey, std::move(graph), pinned, goal);
}

DependenceGraph rename_for(const Survey& survey, DependenceGraph graph, const std::set<int>& pinned,
                           const RenamingGoal& goal) {
  graph.edges.clear();
  graph.renaming = any_unobserved(survey)
                       ? Renaming{.distance = std::vector<Address>(graph.uses.size()),
                                  .conflicts = graph.flow.conflicts}
                       : rename(survey, graph.uses, graph.flow, graph.lanes, pinned, goal);
  add_observed_edges(survey, graph);
  add_unobserved_edges(survey, graph.edges);
  return graph;
}

std::vector<std::int64_t> copied_bytes(const DependenceGraph& graph, std::size_t lanes) {
  std::vector<std::int64_t> copied(lanes);
  for (const Move& move : graph.renaming.moves) {
    copied[graph.lanes[graph.uses[move.use].node]] += static_cast<std::int64_t>(move.extent.size());
  }
  return copied;
}

std::vector<int> work_nodes(const Survey& survey) {
  std::vector<int> nodes;
  for (int node = 0; node < std::ssize(survey.nodes); ++node) {
    if (survey.nodes[node].waiting == Waiting::no) {
      nodes.push_back(node);
    }
  }
  return nodes;
}

Precedence precedence_of(const Survey& survey, const DependenceGraph& graph, bool keep_barriers) {
  Precedence precedence;
  std::vector<int> entry_of(survey.nodes.size(), -1);
  for (const int node : work_nodes(survey)) {
    entry_of[node] = static_cast<int>(precedence.entries.size());
    precedence.entries.push_back({graph.lanes[node], keep_barriers ? graph.segments[node] : 0});
  }
  for (const Edge& edge : graph.edges) {
    if (entry_of[edge.from] >= 0 && entry_of[edge.to] >= 0) {
      precedence.entries[entry_of[edge.to]].after.push_back(entry_of[edge.from]);
    }
  }
  return precedence;
}

std::vector<TaskEdge> task_edges(const Survey& survey, const DependenceGraph& graph) {
  // Without renaming, a reused buffer says nothing of the tasks.
  const Hazard weakest = any_unobserved(survey) ? Hazard::atomics : Hazard::write_after_read;
  // For work between tasks: a node that leads to it. Its task is earlier than any that follows.
  std::map<int, int> origins;
  std::map<int, TaskEdge> of_task;
  const auto rank = [](const Edge& edge) { return std::pair(edge.hazard, -edge.bytes); };
  for (const Edge& edge : graph.edges) {
    const bool indirect = survey.nodes[edge.from].between;
    if (edge.hazard > weakest || (indirect && !origins.contains(edge.from))) {
      continue;
    }
    const int origin = indirect ? origins[edge.from] : edge.from;
    const Node& node = survey.nodes[edge.to];
    if (node.between) {
      origins.try_emplace(edge.to, origin);
    } else if (survey.nodes[origin].task != node.task) {
      TaskEdge& best = of_task.try_emplace(node.task, TaskEdge{origin, edge}).first->second;
      best = rank(edge) < rank(best.edge) ? TaskEdge{origin, edge} : best;
    }
  }
  std::vector<TaskEdge> found;
  found.reserve(of_task.size());
  for (const auto& [task, edge] : of_task) {
    found.push_back(edge);
  }
  return found;
}

std::vector<int> latest_first(const DependenceGraph& graph) {
  std::vector<std::vector<int>> after(graph.lanes.size());
  for (const Edge& edge : graph.edges) {
    after[edge.to].push_back(edge.from);
  }
  return topological_order(after, [&](int node) { return std::pair(graph.segments[node], -node); });
}

std::vector<bool> with_readers(const DependenceGraph& graph, std::vector<bool> marked) {
  for (const Conflict& conflict : graph.flow.conflicts) {
    if (conflict.hazard <= Hazard::atomics && marked[graph.uses[conflict.from].node]) {
      marked[graph.uses[conflict.to].node] = true;
    }
  }
  return marked;
}

}  // namespace tailwave
