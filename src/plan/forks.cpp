#include "plan/forks.hpp"

#include <algorithm>
#include <map>
#include <ranges>

#include "plan/call_paths.hpp"

namespace tailwave {
namespace {

class Finder {
 public:
  explicit Finder(const StepWork& work)
      : work_(&work), paths_(call_paths(*work.capture)), call_of_entry_(work.operations.size()) {}

  Forks find(int most_streams) && {
    visit(0, static_cast<int>(call_of_entry_.size()), 0);
    Forks forks{.call_of_entry = std::move(call_of_entry_)};
    for (Candidate& candidate : candidates_ | std::views::values) {
      SourceChange& change = candidate.change;
      change.instances = static_cast<int>(candidate.forks.size());
      change.streams = std::min(static_cast<int>(change.branches.size()), most_streams);
      forks.candidates.push_back(std::move(candidate));
    }
    std::ranges::stable_sort(forks.candidates, std::greater(), &Candidate::saved_ns);
    return forks;
  }

 private:
  const Operation& operation(int entry) const {
    return work_->capture->operations[work_->operations[entry]];
  }

  /// One of zeros beyond the end of the entry's path.
  CallLevel level(int entry, std::size_t depth) const {
    const CallPath& path = paths_[work_->operations[entry]];
    return depth < path.size() ? path[depth] : CallLevel();
  }

  /// Calls `take` with each stretch of entries that `key` gives the same value.
  static void for_each_run(int first, int end, auto key, auto take) {  // NOLINT(misc-no-recursion)
    for (int next = first; first < end; first = next) {
      while (next < end && key(next) == key(first)) {
        ++next;
      }
      take(first, next);
    }
  }

  /// Where stacks do not tell calls apart, a loop shows as exact repeats. Returns their length.
  int shortest_repeat(int first, int end) const {
    const auto key = [&](int entry) {
      return std::tie(operation(entry).stack, operation(entry).name);
    };
    const auto entries = std::views::iota(first, end);
    const bool opaque = operation(first).launch_stack == operation(first).stack;
    for (int length = 1; !opaque && 2 * length <= end - first; ++length) {
      if ((end - first) % length == 0 &&
          std::ranges::starts_with(entries, entries | std::views::drop(length), {}, key, key)) {
        return length;
      }
    }
    return end - first;
  }

  void add_unit(std::vector<Unit>& units, int first, int end, int line) const {
    const std::vector<Precedence::Entry>& entries = work_->precedence.entries;
    Unit unit{first, end, line, entries[first].segment,
              entries[first].segment != entries[end - 1].segment};
    for (int entry = first; entry < end; ++entry) {
      unit.ns += work_->ns[entry];
      for (const int earlier : entries[entry].after) {
        if (earlier < first && !units.empty() && earlier >= units[0].first) {
          unit.after.push_back(static_cast<int>(
              std::ranges::upper_bound(units, earlier, {}, &Unit::end) - units.begin()));
        }
      }
    }
    std::ranges::sort(unit.after);
    unit.after.erase(std::ranges::unique(unit.after).begin(), unit.after.end());
    units.push_back(std::move(unit));
  }

  std::vector<Unit> units_of(int first, int end, std::size_t depth) const {
    std::vector<Unit> units;
    const auto call = [&](int entry) {
      return std::pair(level(entry, depth).frame->line, level(entry, depth).callee);
    };
    for_each_run(first, end, call, [&](int from, int to) {
      const int length = level(from, depth).callee == 0 ? shortest_repeat(from, to) : to - from;
      for (; from < to; from += length) {
        add_unit(units, from, from + length, level(from, depth).frame->line);
      }
    });
    std::map<int, int> sites;
    for (Unit& unit : units) {
      unit.site = sites.try_emplace(operation(unit.first).stack, sites.size()).first->second;
    }
    return units;
  }

  void add_fork(Fork fork, SourceChange change, const Frame& frame) {
    change.lines.file = frame.file;
    change.lines.function = frame.function;
    Candidate& candidate = candidates_[change.lines];
    if (std::ranges::all_of(candidate.forks,
                            [&](const Fork& other) { return other.saved_ns < fork.saved_ns; })) {
      candidate.change = std::move(change);
    }
    candidate.saved_ns += fork.saved_ns;
    candidate.forks.push_back(std::move(fork));
  }

  // NOLINTBEGIN(misc-no-recursion): as deep as the program's stacks.
  void visit(int first, int end, std::size_t depth) {
    const auto invocation = [&](int entry) { return level(entry, depth).invocation; };
    for_each_run(first, end, invocation, [&](int from, int to) {
      if (invocation(from) == 0) {
        return std::fill(&call_of_entry_[from], &call_of_entry_[to - 1] + 1, from);
      }
      const std::vector<Unit> units = units_of(from, to, depth);
      for (auto& [fork, change] : best_forks(units)) {
        add_fork(std::move(fork), std::move(change), *level(from, depth).frame);
      }
      for (const Unit& unit : units) {
        visit(unit.first, unit.end, depth + 1);
      }
    });
  }
  // NOLINTEND(misc-no-recursion)

  const StepWork* work_;
  std::vector<CallPath> paths_;
  std::vector<int> call_of_entry_;
  std::map<SourceLines, Candidate> candidates_;
};

}  // namespace

Forks find_forks(const StepWork& work, int most_streams) { return Finder(work).find(most_streams); }

}  // namespace tailwave
