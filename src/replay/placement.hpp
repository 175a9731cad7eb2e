#pragma once

#include "schedule/dependence_graph.hpp"
#include "stage/stage.hpp"

namespace tailwave {

/// The hotspot on one set of buffers: the program's own, or with the renamed ones moved.
/// Its functions queue their work on the default stream.
class Placement {
 public:
  /// The stage must be rewound. `also_changed` is what unobserved operations may write.
  Placement(Stage& stage, const Survey& survey, const DependenceGraph& graph, bool renamed,
            const Bytes& also_changed);

  void enqueue(int node, CUstream stream) { launcher_->enqueue(node, stream); }
  void use(const HostBuffers& host) { launcher_->use(host); }

  /// Puts back the inputs that a run overwrites, of this placement or of another.
  void reset() const { inputs_.restore(); }
  /// Clears what a run writes, so that nothing passes on bytes that an earlier run left.
  void spoil() const { outputs_.fill(0); }

  /// Call after the node has run. Then outputs() has a digest of what each of its uses wrote.
  void note_output(int node) { writes_.note_digests(first_use_[node], first_use_[node + 1]); }
  std::vector<std::uint64_t> outputs() { return writes_.take_digests(); }
  /// After a whole run: for each use, a digest of the bytes that it was the last to change.
  std::vector<std::uint64_t> results() { return results_.digests(); }

 private:
  PoolArray<char> fresh_;
  std::vector<std::size_t> first_use_;  ///< Of each node, and of the end.
  std::optional<Launcher> launcher_;
  ByteTable inputs_;
  ByteTable outputs_;
  ByteTable writes_;
  ByteTable results_;
};

}  // namespace tailwave
