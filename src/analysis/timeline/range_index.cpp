#include "analysis/timeline/range_index.hpp"

#include <fnmatch.h>

#include <algorithm>
#include <map>
#include <numeric>
#include <utility>

#include "base/sorting.hpp"

namespace tailwave {
namespace {

/// More threads than this on one stream are a pool of equals, not an owner and its helpers.
constexpr std::size_t most_helpers = 16;

}  // namespace

std::vector<Index> ranges_named(const Trace& trace, const std::string& pattern) {
  std::vector<Index> found;
  for (const bool exact : {true, false}) {
    std::vector<bool> matches(trace.names.size());
    for (std::size_t n = 0; n < matches.size(); ++n) {
      matches[n] = exact ? trace.names[n] == pattern
                         : fnmatch(pattern.c_str(), trace.names[n].c_str(), 0) == 0;
    }
    for (Index r = 0; r < trace.ranges.size(); ++r) {
      if (matches[trace.ranges[r].name]) {
        found.push_back(r);
      }
    }
    if (!found.empty()) {
      break;
    }
  }
  return found;
}

RangeIndex::RangeIndex(const Trace& trace, std::span<const Op> ops)
    : trace_(trace),
      ops_(ops),
      thread_begin_(trace.threads.size() + 1),
      helpers_(trace.threads.size()) {
  const auto thread_of = [&](Index i) { return trace.calls[ops[i].call].thread; };
  for (Index i = 0; i < ops.size(); ++i) {
    if (ops[i].call != no_index) {
      order_.push_back(i);
      ++thread_begin_[thread_of(i) + 1];
    }
  }
  std::partial_sum(thread_begin_.begin(), thread_begin_.end(), thread_begin_.begin());
  sort_unless_sorted(order_, [&](Index i) { return std::pair(thread_of(i), ops[i].call); });
  time_before_.reserve(order_.size() + 1);
  time_before_.push_back(0);
  for (const Index i : order_) {
    time_before_.push_back(time_before_.back() + ops[i].end - ops[i].start);
  }
  find_helpers();
}

void RangeIndex::find_helpers() {
  std::vector<std::vector<Index>> by_stream(trace_.streams.size());
  std::map<std::int64_t, std::vector<Index>> by_process;
  const auto note = [](std::vector<Index>& threads, Index thread) {
    if (threads.empty() || threads.back() != thread) {
      threads.push_back(thread);
    }
  };
  for (const Index i : order_) {
    const Index thread = trace_.calls[ops_[i].call].thread;
    note(by_stream[ops_[i].stream], thread);
    note(by_process[trace_.threads[thread].process], thread);
  }
  const auto offer = [&](Index owner, const std::vector<Index>& threads) {
    for (const Index helper : threads.size() <= most_helpers ? threads : std::span<const Index>()) {
      if (helper != owner && std::ranges::count(helpers_[owner], helper) == 0) {
        helpers_[owner].push_back(helper);
      }
    }
  };
  for (const std::vector<Index>& threads : by_stream) {
    for (const Index owner : threads) {
      offer(owner, threads);
    }
  }
  for (Index owner = 0; owner < helpers_.size(); ++owner) {
    if (thread_begin_[owner] == thread_begin_[owner + 1]) {
      offer(owner, by_process[trace_.threads[owner].process]);
    }
  }
}

RangeIndex::Slice RangeIndex::slice(Index thread, const Range& range) const {
  const auto first_from = [&](Ns time) {
    const auto found = std::partition_point(
        order_.begin() + thread_begin_[thread], order_.begin() + thread_begin_[thread + 1],
        [&](Index i) { return trace_.calls[ops_[i].call].start < time; });
    return static_cast<Index>(found - order_.begin());
  };
  return {first_from(range.start), first_from(range.end)};
}

void RangeIndex::for_each(std::span<const Index> ranges,
                          const std::function<void(const Instance&)>& visit) const {
  std::map<Index, Ns> open_until;  // By the threads that open these ranges.
  for (const Index r : ranges) {
    open_until[trace_.ranges[r].thread] = 0;
  }
  Instance instance;
  for (const Index r : ranges) {
    Range range = trace_.ranges[r];
    Ns& until = open_until[range.thread];
    if (range.end <= until) {
      continue;
    }
    // Where instances overlap without nesting, the work counts once, for the earlier one.
    range.start = std::max(range.start, std::exchange(until, range.end));
    instance.range = r;
    instance.gpu_ns = 0;
    instance.slices.clear();
    const auto take = [&](Index thread) {
      if (const Slice found = slice(thread, range); found.begin < found.end) {
        instance.slices.push_back(found);
        instance.gpu_ns += time_before_[found.end] - time_before_[found.begin];
      }
    };
    take(range.thread);
    for (const Index helper : helpers_[range.thread]) {
      if (!open_until.contains(helper)) {
        take(helper);
      }
    }
    if (!instance.slices.empty()) {
      visit(instance);
    }
  }
}

std::vector<Index> RangeIndex::members(const Instance& instance) const {
  std::vector<Index> found;
  for (const Slice& part : instance.slices) {
    found.insert(found.end(), order_.begin() + part.begin, order_.begin() + part.end);
  }
  sort_unless_sorted(found, std::identity{});
  return found;
}

}  // namespace tailwave
