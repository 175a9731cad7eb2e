#pragma once

#include <map>
#include <optional>
#include <set>
#include <vector>

#include "capture/refusal.hpp"
#include "inject/capture/draft.hpp"

namespace tailwave {

/// A graph's node, or all of a child graph.
struct GraphNode {
  CUgraphNode handle = nullptr;
  std::size_t position = 0;  ///< Among the graph's nodes as the driver lists them.
  std::vector<Draft> drafts;
  std::vector<Extent> allocations;
  bool enabled = true;
  std::optional<CallSite> site;
};

/// Follows the program's graphs. The driver cannot be asked what an instantiated one holds, so each
/// is read as it is instantiated, and kept up to date.
class Graphs {
 public:
  /// Call after a call with Effect::changes_graph has succeeded.
  void follow(const CUpti_CallbackData& call);
  /// Call after any call that begins or ends the capture of a stream.
  void follow_stream_capture(const CUpti_CallbackData& call);
  /// Call after a call that queues work has succeeded while a graph is being built.
  void note_site(const CUpti_CallbackData& call, const CallSite& site);

  /// Whether a stream is being captured. Waiting for the context would break that.
  bool being_built() const { return !capturing_.empty(); }
  /// Whether work on this stream goes into a graph instead of running.
  bool swallows(CUstream stream) const;

  /// How many nodes it has, or 1 if that is unknown.
  int size_of(CUgraphExec graph) const;
  /// In an order that its edges allow. Throws Refusal.
  const std::vector<GraphNode>& nodes_of(CUgraphExec graph) const;

 private:
  struct Instantiated {
    std::vector<GraphNode> nodes;
    std::optional<RunError> refusal;
  };

  std::vector<GraphNode> read_with_sites(CUgraph graph);

  std::map<CUgraphExec, Instantiated> graphs_;
  std::map<CUgraphNode, CallSite> sites_;  ///< Until the node is read.
  std::set<CUstream> capturing_;
};

}  // namespace tailwave
