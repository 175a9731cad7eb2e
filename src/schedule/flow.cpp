#include "schedule/flow.hpp"

#include <algorithm>
#include <bit>
#include <limits>
#include <map>
#include <utility>

namespace tailwave {
namespace {

constexpr int nobody = -1;

/// What has happened to some bytes of each line since they were last written.
struct History {
  std::uint64_t mask = whole_line;
  int writer = nobody;
  std::vector<int> updaters;
  std::vector<int> readers;

  int last_to_change() const { return updaters.empty() ? writer : updaters.back(); }
};

class Follower {
 public:
  void add(const Footprint& footprint) {
    Bytes input = visit(footprint.reads, &Follower::read);
    flow_.inputs.push_back(input | visit(footprint.updates, &Follower::update));
    visit(footprint.writes, &Follower::write);
    std::ranges::for_each(footprint.writes, [&](const Lines& lines) { join(lines); });
    for (const auto& [key, conflict] : std::exchange(conflicts_, {})) {
      flow_.conflicts.push_back(conflict);
    }
    ++use_;
  }

  Flow finish() && {
    flow_.results.resize(use_);
    for (auto run = runs_.begin(); std::next(run) != runs_.end(); ++run) {
      std::map<int, std::uint64_t> masks;
      for (const History& history : run->second) {
        masks[history.last_to_change()] |= history.mask;
      }
      masks.erase(nobody);
      for (const auto& [use, mask] : masks) {
        append(flow_.results[use], Lines{run->first, std::next(run)->first, mask});
      }
    }
    return std::move(flow_);
  }

 private:
  using Runs = std::map<Address, std::vector<History>>;

  Runs::iterator cut(Address at) {
    const auto before = std::prev(runs_.upper_bound(at));
    return runs_.try_emplace(std::next(before), at, before->second);
  }

  /// Returns the bytes that nobody had changed.
  Bytes visit(const Bytes& bytes, void (Follower::*act)(History&, const Lines&)) {
    Bytes untouched;
    for (const Lines& lines : bytes) {
      const auto last = cut(lines.end);
      for (auto run = cut(lines.begin); run != last; ++run) {
        std::vector<History>& histories = run->second;
        Lines fresh{run->first, std::next(run)->first, 0};
        for (std::size_t i = histories.size(); i-- > 0;) {
          const std::uint64_t mask = histories[i].mask & lines.mask;
          if (mask == 0) {
            continue;
          }
          if (mask != histories[i].mask) {
            History rest = histories[i];
            rest.mask &= ~mask;
            histories.push_back(std::move(rest));
            histories[i].mask = mask;
          }
          fresh.mask |= histories[i].last_to_change() == nobody ? mask : 0;
          (this->*act)(histories[i], {fresh.begin, fresh.end, mask});
        }
        append(untouched, fresh);
      }
    }
    return untouched;
  }

  /// Whole lines that were just written have one history again, which keeps the map small.
  void join(const Lines& lines) {
    if (lines.mask == whole_line) {
      const auto first = runs_.find(lines.begin);
      runs_.erase(std::next(first), runs_.find(lines.end));
      first->second = {{.writer = use_}};
    }
  }

  void note(Hazard hazard, int from, const Lines& lines) {
    if (from != nobody && from != use_) {
      const Conflict first{hazard, from, use_, lines.begin + std::countr_zero(lines.mask)};
      conflicts_.try_emplace({from, hazard}, first).first->second.bytes += count(lines);
    }
  }

  void note(Hazard hazard, const std::vector<int>& uses, const Lines& lines) {
    for (const int from : uses) {
      note(hazard, from, lines);
    }
  }

  void read(History& history, const Lines& lines) {
    note(Hazard::read_after_write, history.writer, lines);
    note(Hazard::read_after_write, history.updaters, lines);
    history.readers.push_back(use_);
  }

  // Updates may turn out to commute, so none stands in for the accesses before it.
  void update(History& history, const Lines& lines) {
    note(Hazard::read_after_write, history.writer, lines);
    note(Hazard::write_after_read, history.readers, lines);
    note(Hazard::atomics, history.updaters, lines);
    history.updaters.push_back(use_);
  }

  void write(History& history, const Lines& lines) {
    note(Hazard::write_after_write, history.writer, lines);
    note(Hazard::write_after_write, history.updaters, lines);
    note(Hazard::write_after_read, history.readers, lines);
    history = {.mask = history.mask, .writer = use_};
  }

  Runs runs_ = {{0, {History()}}, {std::numeric_limits<Address>::max(), {}}};
  std::map<std::pair<int, Hazard>, Conflict> conflicts_;
  int use_ = 0;
  Flow flow_;
};

/// What the pointer at `index` is taken to reach.
Extent reach_of(const std::vector<Address>& pointers, std::size_t index, const Survey& survey) {
  const Extent* const allocation = find_extent(survey.allocations, pointers[index]);
  if (allocation == nullptr) {
    return {};
  }
  const bool first = index == 0 || !allocation->holds(pointers[index - 1]);
  const bool last = index + 1 == pointers.size() || !allocation->holds(pointers[index + 1]);
  return {first ? allocation->begin : pointers[index],
          last ? allocation->end : pointers[index + 1]};
}

}  // namespace

std::vector<Use> find_uses(const Survey& survey) {
  std::vector<Use> uses;
  for (int index = 0; index < std::ssize(survey.nodes); ++index) {
    const Node& node = survey.nodes[index];
    const auto add = [&](Address pointer, auto&& part) {
      if (Footprint footprint = node.footprint.each(part); footprint != Footprint()) {
        uses.push_back({index, pointer, std::move(footprint)});
      }
    };
    std::vector<Extent> reached;
    for (std::size_t i = 0; i < node.pointers.size(); ++i) {
      reached.push_back(reach_of(node.pointers, i, survey));
      add(node.pointers[i], [&](const Bytes& bytes) { return within(bytes, reached.back()); });
    }
    add(0, [all = bytes_of(reached)](const Bytes& bytes) { return bytes - all; });
  }
  return uses;
}

Flow follow(std::span<const Use> uses) {
  Follower follower;
  for (const Use& use : uses) {
    follower.add(use.footprint);
  }
  return std::move(follower).finish();
}

}  // namespace tailwave
