#include "trace/loop_finder.hpp"

#include <algorithm>
#include <cstdlib>
#include <iterator>
#include <set>
#include <tuple>

namespace tailwave {
namespace {

constexpr std::int64_t longest_pass = 200'000;
constexpr std::int64_t most_members = 64;
/// So many repeats that never return to a buffer are a stream of data, and no model's set-up.
constexpr std::int64_t endless_repeats = 1000;
/// What comes after so many like passes or more, such as a line of the log, is no outer loop.
constexpr std::int64_t passes_between_logs = 10;

bool near(std::int64_t length, std::int64_t usual) { return std::abs(length - usual) * 4 <= usual; }

/// Of the larger list, the share that is in both.
template <class T>
double shared(std::vector<T> a, std::vector<T> b) {
  std::ranges::sort(a);
  std::ranges::sort(b);
  std::vector<T> both;
  std::ranges::set_intersection(a, b, std::back_inserter(both));
  return static_cast<double>(both.size()) / static_cast<double>(std::max(a.size(), b.size()));
}

}  // namespace

const LoopCall& LoopFinder::at(std::int64_t position) const {
  return calls_[calls_.size() - (end_ - position)].first;
}

std::int64_t LoopFinder::kernels_between(std::int64_t from, std::int64_t to) const {
  const auto before = [&](std::int64_t position) {
    return calls_[std::max<std::int64_t>(std::ssize(calls_) - (end_ - position), 0)].second;
  };
  return before(to) - before(from);
}

/// Returns 1 where they are unknown.
double LoopFinder::shared_buffers(std::int64_t earlier, std::int64_t later,
                                  std::int64_t length) const {
  const auto buffers = [&](std::int64_t from) {
    std::set<std::uint64_t> all;
    for (std::int64_t i = from; i < from + length; ++i) {
      all.insert_range(at(i).buffers);
    }
    return std::vector(all.begin(), all.end());
  };
  const auto a = buffers(earlier);
  const auto b = buffers(later);
  return a.empty() || b.empty() ? 1 : shared(a, b);
}

bool LoopFinder::alike(std::int64_t earlier, std::int64_t later, std::int64_t length) const {
  const auto names = [&](std::int64_t from) {
    std::vector<std::size_t> all;
    for (std::int64_t i = from; i < from + length; ++i) {
      all.push_back(at(i).name);
    }
    return all;
  };
  return shared(names(earlier), names(later)) >= 0.6;
}

bool LoopFinder::beats_loop(const Occurrences& seen, bool waits) const {
  const std::int64_t previous = seen.last - seen.distance;
  if (!loop_) {
    return true;
  }
  if (!loop_->begun && running()) {
    return false;
  }
  if (loop_->last < previous) {
    return !running() && 2 * kernels_between(seen.since, seen.last) > 3 * loop_->kernels;
  }
  // The loop runs inside this repeat. Unless the repeat interrupts it, it is only some passes.
  if (2 * seen.distance < 3 * loop_->length || (loop_->even_since <= previous && !waits)) {
    return false;
  }
  if (!loop_->same_buffers || seen.distance < passes_between_logs * loop_->length ||
      shared_buffers(previous + loop_->length, seen.last - (3 * loop_->length), loop_->length) <=
          0.8) {
    return true;
  }
  std::int64_t marks = 0;
  for (std::int64_t i = previous; i < seen.last; ++i) {
    marks += pair_at(i) == loop_->mark ? 1 : 0;
  }
  return (marks + 1) / loop_->members * loop_->length * 10 < seen.distance * 9;
}

std::optional<std::int64_t> LoopFinder::count_members(const Occurrences& seen) const {
  const std::int64_t latest = seen.last - seen.distance;
  if (last_wait_ >= latest) {
    return 1;
  }
  const std::int64_t oldest = std::max(seen.since, end_ - std::ssize(calls_));
  const auto returns = [&](std::int64_t repeat, std::int64_t members) {
    return shared_buffers(repeat - (members * seen.distance), repeat, seen.distance) > 0.5;
  };
  for (std::int64_t members = 1;
       members <= most_members && latest - (members * seen.distance) >= oldest; ++members) {
    // One match can be chance: a member may launch the same kernel twice on its buffers.
    const std::int64_t before = latest - seen.distance;
    if (returns(latest, members) &&
        (before - (members * seen.distance) >= oldest ? returns(before, members) : members == 1)) {
      return members;
    }
  }
  // Where lengths vary, the repeat before can begin later than the distance says.
  const bool uneven = latest - seen.distance < seen.since &&
                      shared_buffers(seen.since, latest, seen.distance) > 0.5;
  return uneven || seen.repeats >= endless_repeats ? std::optional(1) : std::nullopt;
}

/// Of the pairs that come once in a repeat, one that follows a wait. Otherwise the one that came
/// latest for the first time: the pair of a pass's end and its start needs a second pass.
LoopFinder::Pair LoopFinder::choose_mark(const Occurrences& seen) const {
  const auto rank = [&](std::int64_t position) {
    const Occurrences& each = pairs_.at(pair_at(position));
    const bool once = each.last == position && near(each.distance, seen.distance) &&
                      position - each.distance <= seen.last - seen.distance;
    return std::tuple(once && at(position).wait == LoopCall::Wait::no, at(position - 1).wait,
                      each.first);
  };
  std::int64_t best = seen.last;
  for (std::int64_t i = seen.last - seen.distance + 1; i < seen.last; ++i) {
    best = rank(i) > rank(best) ? i : best;
  }
  return pair_at(best);
}

void LoopFinder::consider(const Occurrences& seen) {
  const std::int64_t latest = seen.last - seen.distance;
  const bool waits = at(seen.last).wait != LoopCall::Wait::no;
  if (seen.repeats < 2 || seen.distance > longest_pass || kernels_between(latest, seen.last) == 0 ||
      (seen.last < next_look_ && seen.distance < 2 * (next_look_ - seen.last)) ||
      !beats_loop(seen, waits)) {
    return;
  }
  // The tests below take as long as a repeat, so they run once in each.
  next_look_ = seen.last + std::max<std::int64_t>(seen.distance / 2, 1);
  const std::int64_t before = std::max(latest - seen.distance, seen.since);
  const std::optional<std::int64_t> members =
      alike(before, latest, seen.distance) ? count_members(seen) : std::nullopt;
  if (members) {
    loop_ = {.mark = choose_mark(seen),
             .members = *members,
             .length = *members * seen.distance,
             .last = seen.last,
             .even_since = seen.since,
             .kernels = kernels_between(seen.since, seen.last),
             .same_buffers = *members > 1 || shared_buffers(before, latest, seen.distance) > 0.8};
  }
}

LoopFinder::Mark LoopFinder::follow_loop(const Occurrences& seen) {
  if (pair_at(seen.last) != loop_->mark || seen.count % loop_->members != 0) {
    return seen.last - loop_->last == patience() ? Mark::overdue : Mark::none;
  }
  if (!loop_->begun || near(seen.last - loop_->last, loop_->length)) {
    loop_->kernels += kernels_between(loop_->last, seen.last);
  } else {
    loop_->even_since = seen.last;
  }
  loop_->last = seen.last;
  return std::exchange(loop_->begun, true) ? Mark::pass : Mark::loop;
}

LoopFinder::Mark LoopFinder::add(LoopCall call) {
  const std::int64_t position = end_++;
  last_wait_ = call.wait != LoopCall::Wait::no ? position : last_wait_;
  const int kernels = call.kernels;
  calls_.emplace_back(std::move(call), std::exchange(kernels_, kernels_ + kernels));
  if (std::ssize(calls_) > 3 * longest_pass) {
    calls_.pop_front();
  }
  if (position == 0) {
    return Mark::none;
  }
  Occurrences& seen =
      pairs_.try_emplace(pair_at(position), Occurrences{.first = position, .last = position})
          .first->second;
  const std::int64_t distance = position - seen.last;
  if (++seen.count <= 2 || !near(distance, seen.distance)) {
    seen.since = seen.last;
    seen.repeats = 0;
  }
  seen.repeats += seen.count > 1 ? 1 : 0;
  seen.distance = distance;
  seen.last = position;
  consider(seen);
  return loop_ ? follow_loop(seen) : Mark::none;
}

}  // namespace tailwave
