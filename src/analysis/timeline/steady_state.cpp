#include "analysis/timeline/steady_state.hpp"

#include <algorithm>
#include <numeric>
#include <ranges>
#include <utility>
#include <vector>

#include "analysis/timeline/range_index.hpp"
#include "base/sorting.hpp"
#include "trace/loop_finder.hpp"

namespace tailwave {
namespace {

/// Of a longer trace only the end is searched.
constexpr std::size_t most_ops = 200'000;
constexpr std::int64_t fewest_steps = 3;
constexpr std::size_t most_ops_of_a_task = 32;

LoopCall::Wait wait_of(const Call& call) {
  using enum CallKind;
  return call.kind == device_sync                              ? LoopCall::Wait::device
         : call.kind == stream_sync || call.kind == event_sync ? LoopCall::Wait::stream
                                                               : LoopCall::Wait::no;
}

/// The first operation of each pass of the last loop, if that has most of the kernels.
std::vector<Index> pass_starts(const Trace& trace, std::span<const Op> ops) {
  std::vector<Index> order(ops.size());
  std::ranges::iota(order, 0);
  sort_unless_sorted(order, [&](Index i) { return ops[i].call; });
  LoopFinder finder;
  std::vector<Index> starts;
  bool begins = false;
  const auto add = [&](LoopCall call) {
    const LoopFinder::Mark mark = finder.add(std::move(call));
    starts.resize(mark == LoopFinder::Mark::loop ? 0 : starts.size());
    begins |= mark == LoopFinder::Mark::loop || mark == LoopFinder::Mark::pass;
  };
  Index next_call = ops[order[0]].call;
  for (const Index i : order) {
    const Op& op = ops[i];
    for (; op.call != no_index && next_call < op.call; ++next_call) {
      if (const Call& call = trace.calls[next_call]; wait_of(call) != LoopCall::Wait::no) {
        add({call.name, wait_of(call)});
      }
    }
    const bool kernel = op.kind == OpKind::kernel;
    // A trace has no pointers. Repeats on other streams are taken to work on other buffers.
    add({.name = kernel ? trace.shapes[op.shape].name
                        : trace.names.size() + std::to_underlying(op.kind),
         .kernels = kernel ? 1 : 0,
         .buffers = {op.stream}});
    if (std::exchange(begins, false) && (starts.empty() || starts.back() < i)) {
      starts.push_back(i);
    }
  }
  return 2 * finder.kernels_in_loop() >= finder.kernels() ? starts : std::vector<Index>();
}

/// The same by the ranges in which PyTorch's profiler puts each step, and where the last one ends.
std::vector<Index> profiler_step_starts(const Trace& trace, std::span<const Op> ops) {
  const RangeIndex index(trace, ops);
  std::vector<Index> starts;
  Index end = 0;
  index.for_each(ranges_named(trace, "ProfilerStep#*"), [&](const RangeIndex::Instance& step) {
    if (const std::vector<Index> members = index.members(step);
        starts.empty() || members[0] > starts.back()) {
      starts.push_back(members[0]);
      end = members.back() + 1;
    }
  });
  starts.push_back(end);
  return starts;
}

bool host_waits_during(const Trace& trace, std::span<const Op> ops, Ns length) {
  const Ns from = ops[0].call != no_index ? trace.calls[ops[0].call].start : ops[0].start;
  const auto at = [&](Ns time) {
    return std::ranges::lower_bound(trace.calls, time, {}, &Call::start);
  };
  return std::any_of(at(from), at(from + length),
                     [](const Call& call) { return wait_of(call) != LoopCall::Wait::no; });
}

}  // namespace

std::optional<SteadyState> find_steady_state(const Trace& trace, std::span<const Op> ops) {
  ops = ops.last(std::min(ops.size(), most_ops));
  std::vector<Index> starts = profiler_step_starts(trace, ops);
  const bool marked = starts.size() > 2;
  if (!marked) {
    starts = pass_starts(trace, ops);
  }
  if (!marked && std::ssize(starts) <= fewest_steps) {
    return std::nullopt;
  }
  const auto length = [&](std::size_t step) {
    const Index next = starts[step + 1];
    return (next < ops.size() ? ops[next].start : ops.back().end) - ops[starts[step]].start;
  };
  auto steps = std::views::iota(std::size_t{0}, starts.size() - 1) | std::ranges::to<std::vector>();
  std::ranges::stable_sort(steps, {}, length);
  const std::size_t typical = steps[steps.size() / 2];
  const auto step = ops.subspan(starts[typical], starts[typical + 1] - starts[typical]);
  return SteadyState{ops.subspan(starts.front(), starts.back() - starts.front()), std::ssize(steps),
                     step, length(typical),
                     !marked && step.size() < most_ops_of_a_task &&
                         !host_waits_during(trace, step, length(typical))};
}

}  // namespace tailwave
