#include "plan/branches.hpp"

#include <algorithm>
#include <boost/pending/disjoint_sets.hpp>
#include <map>
#include <ranges>
#include <set>

namespace tailwave {
namespace {

constexpr int most_calls_in_fork = 256;
constexpr Ns branch_cost_ns = 1000;

/// A fork that begins with one unit, and takes in those after it one by one.
class Growth {
 public:
  /// `gathers` lets a loop's lines move behind the join, as the sum in `total += f(x)` has to.
  Growth(std::span<const Unit> units, int first, bool gathers)
      : units_(units),
        first_(first),
        end_(first),
        gathers_(gathers),
        sets_(std::min<std::size_t>(units.size() - first, most_calls_in_fork)) {}

  int end() const { return end_; }

  bool grow() {
    if (end_ == std::ssize(units_) || end_ - first_ == most_calls_in_fork || units_[end_].divided ||
        units_[end_].site < units_[first_].site || units_[end_].segment != units_[first_].segment) {
      return false;
    }
    const Unit& unit = units_[end_];
    std::set<std::size_t> roots;
    bool follows_join = false;
    for (const int earlier : unit.after) {
      if (earlier >= first_) {
        follows_join |= moved_[earlier - first_];
        roots.insert(sets_.find_set(static_cast<std::size_t>(earlier - first_)));
      }
    }
    const bool moves = gathers_ && (follows_join || roots.size() > 1) && lines_.contains(unit.line);
    if (follows_join && !moves) {
      return false;
    }
    const auto own = static_cast<std::size_t>(end_++ - first_);
    repeats_ |= end_ - first_ > 1 && unit.site <= units_[end_ - 2].site;
    last_site_ = std::max(last_site_, unit.site);
    moved_.push_back(moves);
    branch_ns_.push_back(0);
    if (!moves) {
      Ns ns = unit.ns;
      for (const std::size_t root : roots) {
        ns += branch_ns_[root];
        sets_.union_set(root, own);
      }
      branch_ns_[sets_.find_set(own)] = ns;
      branches_ += 1 - static_cast<int>(roots.size());
      total_ns_ += unit.ns;
      longest_ns_ = std::max(longest_ns_, ns);
      lines_.insert(unit.line);
    }
    return true;
  }

  /// A fork of a loop's passes takes each of them whole.
  bool ends_within_pass() const {
    return repeats_ && end_ < std::ssize(units_) && units_[end_].site > units_[end_ - 1].site &&
           units_[end_].site <= last_site_;
  }

  Ns saved_ns() const { return total_ns_ - longest_ns_ - (branch_cost_ns * (branches_ - 1)); }

  FoundFork found() {
    SourceChange change;
    Fork fork{.first = units_[first_].first, .end = units_[end_ - 1].end, .saved_ns = saved_ns()};
    std::map<std::size_t, std::size_t> branch_of_root;
    for (const auto [index, unit] : std::views::enumerate(units_.subspan(first_, end_ - first_))) {
      if (!moved_[index]) {
        branch_of_root.try_emplace(sets_.find_set(static_cast<std::size_t>(index)),
                                   branch_of_root.size());
        fork.branches.resize(branch_of_root.size());
        change.branches.resize(branch_of_root.size());
      }
      const auto branch = [&] {
        return branch_of_root.at(sets_.find_set(static_cast<std::size_t>(index)));
      };
      (moved_[index] ? fork.after_join : fork.branches[branch()])
          .append_range(std::views::iota(unit.first, unit.end));
      std::vector<int>& lines = moved_[index] ? change.after_join : change.branches[branch()];
      if (!std::ranges::contains(lines, unit.line)) {
        lines.push_back(unit.line);
      }
    }
    change.lines.first = *lines_.begin();
    change.lines.last = *lines_.rbegin();
    return {fork, change};
  }

 private:
  std::span<const Unit> units_;
  int first_;
  int end_;
  bool gathers_;
  boost::disjoint_sets_with_storage<> sets_;
  std::vector<bool> moved_;
  std::vector<Ns> branch_ns_;  ///< Valid at each set's representative.
  std::set<int> lines_;
  bool repeats_ = false;
  int last_site_ = 0;
  int branches_ = 0;
  Ns total_ns_ = 0;
  Ns longest_ns_ = 0;
};

}  // namespace

std::vector<FoundFork> best_forks(std::span<const Unit> units) {
  struct Choice {
    Ns saved_ns = 0;
    int end = 0;  ///< Of the fork that begins here, or 0 for none.
    bool gathers = false;
  };
  const auto count = static_cast<int>(units.size());
  std::vector<Choice> best(count + 1);
  for (int first = count - 1; first >= 0; --first) {
    best[first] = {best[first + 1].saved_ns};
    for (const bool gathers : {false, true}) {
      for (Growth growth(units, first, gathers); growth.grow();) {
        // To move lines is more trouble, so it has to bring clearly more.
        const Ns saved_ns =
            (growth.saved_ns() * (gathers ? 7 : 10) / 10) + best[growth.end()].saved_ns;
        if (growth.saved_ns() > 0 && !growth.ends_within_pass() &&
            saved_ns > best[first].saved_ns) {
          best[first] = {saved_ns, growth.end(), gathers};
        }
      }
    }
  }
  std::vector<FoundFork> forks;
  for (int first = 0; first < count; first = std::max(first + 1, best[first].end)) {
    if (best[first].end > 0) {
      Growth growth(units, first, best[first].gathers);
      while (growth.end() < best[first].end) {
        growth.grow();
      }
      forks.push_back(growth.found());
    }
  }
  return forks;
}

}  // namespace tailwave
