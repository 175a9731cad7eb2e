#include <algorithm>
#include <boost/algorithm/apply_permutation.hpp>
#include <numeric>
#include <ranges>
#include <utility>

#include "tailwave/error.hpp"
#include "tailwave/trace_builder.hpp"

namespace tailwave {
namespace {

/// A trace whose times begin this soon after 0 counts them from its own start.
constexpr Ns clock_origin_ns = 60'000'000'000;
/// Dependent launch lets a kernel overlap the next on its stream, but not outlast it by this much.
constexpr Ns overrun_ns = 500'000'000;

/// Finds a call by process and correlation id. Where a runtime call and the driver call inside it
/// share an id, the outer one is found.
class CallFinder {
 public:
  CallFinder(const Trace& trace, const std::vector<Correlation>& correlations) {
    entries_.reserve(correlations.size());
    for (Index call = 0; call < correlations.size(); ++call) {
      if (correlations[call] != 0) {
        entries_.push_back(
            {trace.threads[trace.calls[call].thread].process, correlations[call], call});
      }
    }
    if (!std::ranges::is_sorted(entries_)) {
      std::ranges::sort(entries_);
    }
  }

  Index find(std::int64_t process, Correlation correlation) {
    const Entry wanted{process, correlation, 0};
    // Work mostly starts in the order of its launches, so the next call lies just ahead.
    constexpr std::size_t nearby = 16;
    const std::size_t ahead = std::min(last_ + nearby, entries_.size());
    const bool near = last_ < ahead && entries_[last_] < wanted && wanted < entries_[ahead - 1];
    const auto found = near ? std::lower_bound(at(last_), at(ahead), wanted)
                            : std::ranges::lower_bound(entries_, wanted);
    last_ = found - entries_.begin();
    const bool matches =
        found != entries_.end() && found->process == process && found->correlation == correlation;
    return matches ? found->call : no_index;
  }

 private:
  struct Entry {
    std::int64_t process;
    Correlation correlation;
    Index call;

    auto operator<=>(const Entry&) const = default;
  };

  std::vector<Entry>::iterator at(std::size_t position) {
    return entries_.begin() + static_cast<std::ptrdiff_t>(position);
  }

  std::vector<Entry> entries_;
  std::size_t last_ = 0;
};

/// Positions have 32 bits, and sums of times must fit 64 with room to spare.
void check_size(const std::vector<Op>& ops, std::size_t other_records) {
  if (ops.size() + other_records > 4'000'000'000) {
    throw InputError("it has over 4 billion records, which is the limit");
  }
  constexpr Ns ten_years_ns = Ns{3650} * 24 * 3600 * 1'000'000'000;
  Ns total = 0;
  for (const Op& op : ops) {
    total += op.end - op.start;
    if (total > ten_years_ns) {
      throw InputError("its GPU operations add up to over ten years, which is the limit");
    }
  }
}

/// Earlier first, and of two that start together, the one that holds the other.
template <class Interval>
bool outer_first(const Interval& a, const Interval& b) {
  return a.start != b.start ? a.start < b.start : a.end > b.end;
}

/// Sorts positions and then moves the values in place, which needs 8 bytes a value where
/// std::stable_sort needs half a copy. `companions` are reordered along with them.
template <class Value, class Less, class... Companion>
void sort_stably(std::vector<Value>& values, Less less, Companion&... companions) {
  if (std::ranges::is_sorted(values, less)) {
    return;
  }
  std::vector<Index> order(values.size());
  std::ranges::iota(order, 0);
  std::ranges::stable_sort(order, less, [&](Index i) -> const Value& { return values[i]; });
  const auto reorder = [&](auto& items) {
    std::vector<Index> used_up = order;
    boost::algorithm::apply_permutation(items, used_up);
  };
  reorder(values);
  (reorder(companions), ...);
}

}  // namespace

// A start of 0 is a missing time, except in a trace whose clock was set to begin there.
void TraceBuilder::drop_unplaced() {
  const auto drop = [&](auto& intervals) {
    const auto placed = std::ranges::find_if(intervals, [](auto& each) { return each.start > 0; });
    if (placed != intervals.end() && placed->start > clock_origin_ns) {
      trace_.impossible_times += placed - intervals.begin();
      intervals.erase(intervals.begin(), placed);
    }
  };
  drop(trace_.ops);
  drop(trace_.ranges);
}

void TraceBuilder::drop_overruns() {
  std::vector<Ns> next_ends(trace_.streams.size(), std::numeric_limits<Ns>::max());
  for (Op& op : trace_.ops | std::views::reverse) {
    if (op.kind == OpKind::kernel && op.end - overrun_ns > next_ends[op.stream]) {
      op.stream = no_index;
    } else if (op.kind == OpKind::kernel) {
      next_ends[op.stream] = op.end;
    }
  }
  trace_.impossible_times += static_cast<std::int64_t>(
      std::erase_if(trace_.ops, [](const Op& op) { return op.stream == no_index; }));
}

void TraceBuilder::link_calls() {
  CallFinder finder(trace_, correlations_);
  for (Op& op : trace_.ops) {
    op.call = finder.find(trace_.streams[op.stream].process, op.call);
  }
  for (const Annotation& note : annotations_) {
    if (const Index call = finder.find(note.process, note.correlation); call != no_index) {
      trace_.calls[call].stream = note.stream;
      trace_.calls[call].event = note.event;
    }
  }
}

Trace TraceBuilder::finish() && {
  for (Call& loop : polling_) {
    end_polling(loop);
  }
  check_size(trace_.ops, calls_.size() + trace_.ranges.size());
  sort_stably(trace_.ops, [](const Op& a, const Op& b) { return a.start < b.start; });
  sort_stably(trace_.ranges, outer_first<Range>);
  sort_stably(calls_, outer_first<Call>, correlations_);
  trace_.calls = std::move(calls_);
  drop_unplaced();
  drop_overruns();
  link_calls();
  return std::move(trace_);
}

}  // namespace tailwave
