#include "schedule/renaming.hpp"

#include <algorithm>
#include <boost/pending/disjoint_sets.hpp>

namespace tailwave {
namespace {

/// A move keeps a buffer's place in a page of this size, and with that its alignment.
constexpr Address kept_alignment = 4096;
/// Pointers that are closer lead to the members of one array of structures.
constexpr Address nearest_buffers = 256;

bool passes_bytes(const Conflict& conflict) {
  return conflict.hazard == Hazard::read_after_write || conflict.hazard == Hazard::atomics;
}

class Renamer {
 public:
  Renamer(const Survey& survey, std::span<const Use> uses, const Flow& flow,
          std::span<const int> lanes, const std::set<int>& pinned, const RenamingGoal& goal)
      : uses_(uses), flow_(&flow), lanes_(lanes), goal_(&goal), sets_(uses.size()) {
    const Bytes fixed = survey.fixed | survey.shared_with_host;
    for (const Use& use : uses) {
      const Bytes bytes = use.footprint.all();
      webs_.push_back({hull(bytes), lanes[use.node],
                       use.pointer != 0 && !pinned.contains(use.node) && (bytes & fixed).empty()});
    }
    join_neighbours();
    join_values();
    if (!goal.frees) {
      join_within_lanes();
    }
  }

  Renaming run() && {
    Renaming result{.distance = std::vector<Address>(uses_.size()), .conflicts = flow_->conflicts};
    // A move can bring the uses before and after it into conflict.
    while (move_contested(result)) {
      std::vector<Use> placed(uses_.begin(), uses_.end());
      for (int use = 0; use < std::ssize(placed); ++use) {
        const Address distance = result.distance[use] = web_of(use).distance;
        placed[use].footprint = placed[use].footprint.each(
            [&](const Bytes& bytes) { return shifted(bytes, distance); });
      }
      result.conflicts = follow(placed).conflicts;
    }
    for (Conflict& conflict : result.conflicts) {
      conflict.address -= result.distance[conflict.to];
    }
    return result;
  }

 private:
  static constexpr int several = -1;

  struct Web {
    Extent extent;
    int lane = 0;
    bool movable = false;
    Address distance = 0;
  };

  Web& web_of(int use) { return webs_[sets_.find_set(static_cast<std::size_t>(use))]; }
  int lane_of(int use) const { return lanes_[uses_[use].node]; }

  void join(int first, int second) {
    const Web a = web_of(first);
    const Web b = web_of(second);
    sets_.union_set(static_cast<std::size_t>(first), static_cast<std::size_t>(second));
    web_of(first) = {
        {std::min(a.extent.begin, b.extent.begin), std::max(a.extent.end, b.extent.end)},
        a.lane == b.lane ? a.lane : several,
        a.movable && b.movable};
  }

  /// Where two arguments lead into one buffer, it is unknown which of them reaches what.
  void join_neighbours() {
    for (int use = 1; use < std::ssize(uses_); ++use) {
      const Use& below = uses_[use - 1];
      const Use& above = uses_[use];
      if (below.node == above.node && above.pointer != 0 &&
          (above.pointer - below.pointer < nearest_buffers ||
           (hull(below.footprint.changes()).end == above.pointer &&
            hull(above.footprint.changes()).begin == above.pointer))) {
        join(use - 1, use);
      }
    }
  }

  /// Two writes that nothing reads, and that both show in the end, build one result.
  void join_values() {
    std::vector<bool> read(uses_.size());
    for (const Conflict& conflict : flow_->conflicts) {
      if (passes_bytes(conflict)) {
        join(conflict.from, conflict.to);
        read[conflict.from] = true;
      }
    }
    const auto is_result = [&](int use) { return !read[use] && !flow_->results[use].empty(); };
    for (const Conflict& conflict : flow_->conflicts) {
      if (conflict.hazard == Hazard::write_after_write && is_result(conflict.from) &&
          is_result(conflict.to)) {
        join(conflict.from, conflict.to);
      }
    }
  }

  /// A lane goes on reusing its own memory, as it would with an allocator for each stream.
  void join_within_lanes() {
    for (const Conflict& conflict : flow_->conflicts) {
      const Web& a = web_of(conflict.from);
      const Web& b = web_of(conflict.to);
      if (a.lane == b.lane && a.lane != several && a.movable && b.movable) {
        join(conflict.from, conflict.to);
      }
    }
  }

  bool hinders(const Conflict& conflict) const {
    return goal_->frees ? goal_->frees(uses_[conflict.from].node, uses_[conflict.to].node)
                        : lane_of(conflict.from) != lane_of(conflict.to);
  }

  bool move_contested(Renaming& result) {
    const std::size_t before = result.moves.size();
    for (const Conflict& conflict : result.conflicts) {
      const int use = web_of(conflict.to).movable ? conflict.to : conflict.from;
      Web& web = web_of(use);
      if (!web.movable || web.distance != 0 || &web_of(conflict.from) == &web_of(conflict.to) ||
          !hinders(conflict) || result.fresh_bytes + web.extent.size() > goal_->most_bytes) {
        continue;
      }
      const Address offset = web.extent.begin % kept_alignment;
      web.distance = fresh_memory + result.fresh_bytes + offset - web.extent.begin;
      result.fresh_bytes += ((offset + web.extent.size()) / kept_alignment + 1) * kept_alignment;
      result.moves.push_back(
          {web.extent, use,
           conflict.hazard == Hazard::write_after_read && !flow_->inputs[conflict.from].empty()});
    }
    return result.moves.size() > before;
  }

  std::span<const Use> uses_;
  const Flow* flow_;
  std::span<const int> lanes_;
  const RenamingGoal* goal_;
  boost::disjoint_sets_with_storage<> sets_;
  std::vector<Web> webs_;  ///< Valid at each set's representative.
};

}  // namespace

Renaming rename(const Survey& survey, std::span<const Use> uses, const Flow& flow,
                std::span<const int> lane_of_node, const std::set<int>& pinned,
                const RenamingGoal& goal) {
  return Renamer(survey, uses, flow, lane_of_node, pinned, goal).run();
}

}  // namespace tailwave
