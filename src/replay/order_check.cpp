#include "replay/order_check.hpp"

#include <algorithm>
#include <numeric>

namespace tailwave {
namespace {

constexpr int usual_repeats = 2;
/// Before a difference is blamed on anything but chance.
constexpr int repeats_in_doubt = 12;
constexpr std::size_t most_failures = 8;

/// For each use.
struct Digests {
  std::vector<std::uint64_t> outputs;
  std::vector<std::uint64_t> results;
};

class Checker {
 public:
  Checker(Stage& stage, Survey survey, const RenamingGoal& goal, Progress& progress)
      : stage_(&stage), goal_(&goal), progress_(&progress), hotspot_{std::move(survey)} {
    in_order_.resize(hotspot_.survey.nodes.size());
    std::ranges::iota(in_order_, 0);
  }

  CheckedHotspot run(std::vector<int> failures) && {
    for (;;) {
      place(failures);
      const std::optional<int> failed = reorder();
      if (!failed || std::ranges::count(failures, *failed) > 1) {
        break;
      }
      // If none of its buffers moved, giving them back would change nothing.
      const bool moved = std::ranges::any_of(hotspot_.graph.uses, [&](const Use& use) {
        return use.node == *failed &&
               hotspot_.graph.renaming.distance[&use - hotspot_.graph.uses.data()] != 0;
      });
      failures.insert(failures.end(), moved && failures.size() < most_failures ? 1 : 2, *failed);
    }
    hotspot_.outcome.failed = failures.empty() ? std::nullopt : std::optional(failures.back());
    hotspot_.results = serial_.results;
    return std::move(hotspot_);
  }

 private:
  Digests run_nodes(Placement& placement, std::span<const int> order, Progress::Phase phase) {
    placement.reset();
    for (const int node : order) {
      progress_->run(phase, node, [&] {
        placement.enqueue(node, nullptr);
        placement.note_output(node);
      });
    }
    return {placement.outputs(), placement.results()};
  }

  /// For each node.
  std::vector<bool> differences(const Digests& other) const {
    std::vector<bool> differs(in_order_.size());
    for (std::size_t use = 0; use < other.outputs.size(); ++use) {
      if (other.outputs[use] != serial_.outputs[use] ||
          other.results[use] != serial_.results[use]) {
        differs[hotspot_.graph.uses[use].node] = true;
      }
    }
    return differs;
  }

  /// Where an operation is unobserved: whatever a run can have changed.
  Bytes find_unseen_changes() {
    if (std::ranges::none_of(hotspot_.survey.nodes, &Node::unobserved)) {
      return {};
    }
    stage_->rewind();
    Launcher launcher(stage_->capture, stage_->code, stage_->host);
    for (const int node : in_order_) {
      progress_->run(Progress::Phase::serial, node, [&] { launcher.enqueue(node, nullptr); });
    }
    const std::vector<std::uint64_t> digests = stage_->memory.digests();
    std::vector<Extent> changed;
    for (std::size_t i = 0; i < digests.size(); ++i) {
      if (const Chunk& chunk = stage_->capture.chunks[i]; chunk.digest != digests[i]) {
        changed.push_back(chunk.extent);
      }
    }
    for (const Module& module : stage_->capture.modules) {
      std::ranges::transform(module.variables, std::back_inserter(changed), &Variable::extent);
    }
    return bytes_of(changed);
  }

  void place(const std::vector<int>& failures) {
    for (const int node : failures) {
      hotspot_.survey.nodes[node].unobserved |= std::ranges::count(failures, node) > 1;
    }
    hotspot_.pinned = {failures.begin(), failures.end()};
    hotspot_.graph = build_graph(hotspot_.survey, hotspot_.pinned, *goal_);
    hotspot_.original.reset();
    hotspot_.renamed.reset();
    const Bytes unseen = find_unseen_changes();
    stage_->rewind();
    for (const bool renamed : {false, true}) {
      (renamed ? hotspot_.renamed : hotspot_.original) =
          std::make_unique<Placement>(*stage_, hotspot_.survey, hotspot_.graph, renamed, unseen);
    }
    run_serially();
  }

  void run_serially() {
    serial_ = run_nodes(*hotspot_.original, in_order_, Progress::Phase::serial);
    const std::vector<std::uint64_t> left = stage_->memory.digests();
    hotspot_.outcome.varying.assign(in_order_.size(), false);
    find_noise(usual_repeats);
    compare_with_program(left);
    if (hotspot_.outcome.other_result) {
      find_noise(repeats_in_doubt);
      compare_with_program(left);
    }
  }

  void find_noise(int repeats) {
    std::vector<bool>& varying = hotspot_.outcome.varying;
    for (int run = 0; run < repeats; ++run) {
      const std::vector<bool> differs =
          differences(run_nodes(*hotspot_.original, in_order_, Progress::Phase::serial));
      for (const int node : in_order_) {
        varying[node] = varying[node] || differs[node];
      }
    }
    std::vector<bool> sources = varying;
    for (const int node : in_order_) {
      sources[node] = sources[node] || !hotspot_.survey.nodes[node].footprint.updates.empty();
    }
    hotspot_.noisy = with_readers(hotspot_.graph, sources);
  }

  void compare_with_program(const std::vector<std::uint64_t>& left) {
    hotspot_.outcome.other_result.reset();
    std::vector<Bytes> unsteady;
    unsteady.reserve(in_order_.size());
    for (const int node : in_order_) {
      unsteady.push_back(hotspot_.noisy[node] ? hotspot_.survey.nodes[node].footprint.changes()
                                              : Bytes());
    }
    const Bytes excused = united(std::move(unsteady));
    for (std::size_t i = 0; i < left.size() && stage_->capture.copies == 1; ++i) {
      const Chunk& chunk = stage_->capture.chunks[i];
      if (chunk.final_digest.value_or(left[i]) != left[i] &&
          within(excused, chunk.extent).empty()) {
        hotspot_.outcome.other_result = chunk.extent.begin;
      }
    }
  }

  std::vector<bool> run_reordered(const DependenceGraph& graph) {
    order_ = latest_first(graph);
    hotspot_.renamed->spoil();
    return differences(run_nodes(*hotspot_.renamed, order_, Progress::Phase::reordered));
  }

  /// Drops the edges between tasks' atomics, unless that shows in anything that follows from them.
  std::vector<bool> try_without_shared_atomics() {
    DependenceGraph& graph = hotspot_.graph;
    std::vector<bool> sharing(in_order_.size());
    for (const Edge& edge : graph.edges) {
      if (graph.shares_atomics(edge)) {
        sharing[edge.from] = sharing[edge.to] = true;
      }
    }
    sharing = with_readers(graph, sharing);
    const std::vector<Edge> all = graph.edges;
    graph.drop_shared_atomics();
    std::vector<bool> differs = run_reordered(graph);
    if (std::ranges::any_of(in_order_, [&](int node) {
          return sharing[node] && (differs[node] || hotspot_.outcome.varying[node]);
        })) {
      graph.edges = all;
      differs = run_reordered(graph);
    }
    hotspot_.outcome.commuting_atomics = graph.edges.size() < all.size();
    return differs;
  }

  /// The first node whose output is wrong, although it should be steady.
  std::optional<int> reorder() {
    const std::vector<bool> differs = try_without_shared_atomics();
    const auto is_wrong = [&](int node) { return differs[node] && !hotspot_.noisy[node]; };
    if (std::ranges::any_of(order_, is_wrong)) {
      find_noise(repeats_in_doubt);
    }
    for (const int node : order_) {
      if (is_wrong(node)) {
        return node;
      }
      hotspot_.outcome.varying[node] = hotspot_.outcome.varying[node] || differs[node];
    }
    return std::nullopt;
  }

  Stage* stage_;
  const RenamingGoal* goal_;
  Progress* progress_;
  CheckedHotspot hotspot_;
  std::vector<int> in_order_;
  std::vector<int> order_;
  Digests serial_;
};

}  // namespace

CheckedHotspot check_hotspot(Stage& stage, Survey survey, std::vector<int> failures,
                             const RenamingGoal& goal, Progress& progress) {
  return Checker(stage, std::move(survey), goal, progress).run(std::move(failures));
}

}  // namespace tailwave
