#include "replay/placement.hpp"

#include <algorithm>

namespace tailwave {
namespace {

constexpr Address page_bytes = 4096;
constexpr Address largest_buffer = Address{1} << 38;

/// The use that a pointer leads to, or else one that it lies inside of or just behind.
std::optional<std::size_t> use_of(Address pointer, std::span<const Use> uses) {
  auto found = pointer != 0 ? std::ranges::find(uses, pointer, &Use::pointer) : uses.end();
  if (found == uses.end()) {
    found = std::ranges::find_if(uses, [&](const Use& use) {
      return use.pointer != 0 && use.pointer < pointer && pointer - use.pointer < largest_buffer &&
             pointer <= hull(use.footprint.all()).end;
    });
  }
  return found != uses.end() ? std::optional(found - uses.begin()) : std::nullopt;
}

}  // namespace

Placement::Placement(Stage& stage, const Survey& survey, const DependenceGraph& graph, bool renamed,
                     const Bytes& also_changed)
    : fresh_(renamed ? graph.renaming.fresh_bytes + page_bytes : 0) {
  const std::vector<Use>& uses = graph.uses;
  for (int node = 0; node <= std::ssize(survey.nodes); ++node) {
    first_use_.push_back(std::ranges::lower_bound(uses, node, {}, &Use::node) - uses.begin());
  }
  const Address start = (reinterpret_cast<Address>(fresh_.data()) / page_bytes + 1) * page_bytes;
  const auto distance = [&](std::size_t use) {
    const Address far = renamed ? graph.renaming.distance[use] : 0;
    return far != 0 ? far - fresh_memory + start : 0;
  };
  launcher_.emplace(stage.capture, stage.code, stage.host, [&](std::size_t node, Address pointer) {
    const std::size_t first = first_use_[node];
    const auto use = use_of(pointer, std::span(uses).subspan(first, first_use_[node + 1] - first));
    return pointer + (use ? distance(first + *use) : 0);
  });

  const auto in_place = [&](const Bytes& bytes) { return stage.code.here(bytes & stage.present); };
  const auto placed = [&](std::size_t use, const Bytes& bytes) {
    return distance(use) != 0 ? shifted(bytes, distance(use)) : in_place(bytes);
  };
  std::vector<Bytes> writes;
  std::vector<Bytes> results;
  std::vector<Bytes> inputs;
  std::vector<Bytes> changes;
  std::vector<Bytes> own_changes;
  std::vector<Bytes> sources;
  std::vector<Bytes> copies;
  for (std::size_t use = 0; use < uses.size(); ++use) {
    const Footprint& footprint = uses[use].footprint;
    writes.push_back(placed(use, footprint.writes));
    results.push_back(placed(use, graph.flow.results[use]));
    inputs.push_back(placed(use, graph.flow.inputs[use]));
    changes.push_back(placed(use, footprint.changes()));
    own_changes.push_back(in_place(footprint.changes()));
    if (distance(use) != 0) {
      sources.push_back(graph.flow.inputs[use]);
      copies.push_back(inputs.back());
    }
  }
  writes_ = ByteTable(writes);
  results_ = ByteTable(results);
  ByteTable originals(sources);
  originals.save();
  ByteTable(copies).restore_from(originals);

  const Bytes read_first = united(std::move(inputs));
  const Bytes changed = united(std::move(changes));
  const Bytes unknown = in_place(also_changed);
  inputs_ = ByteTable((read_first & (changed | united(std::move(own_changes)))) | unknown);
  inputs_.save();
  const bool all_seen = std::ranges::none_of(survey.nodes, &Node::unobserved);
  outputs_ = ByteTable(all_seen ? changed - read_first : Bytes());
}

}  // namespace tailwave
