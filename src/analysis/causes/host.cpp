#include "analysis/causes/host.hpp"

#include <algorithm>
#include <ranges>

#include "analysis/timeline/kernels.hpp"

namespace tailwave {
namespace {

/// An ordinary launch call takes 3 to 50 µs.
constexpr Ns slow_launch_ns = 150'000;

/// The host's usual time between a launch and its next call.
Ns usual_gap(const Trace& trace) {
  constexpr std::size_t enough = 4096;
  std::vector<Ns> gaps;
  for (std::size_t i = 1; i < trace.calls.size() && gaps.size() < enough; ++i) {
    const Call& before = trace.calls[i - 1];
    if (before.kind == CallKind::launch && before.thread == trace.calls[i].thread) {
      gaps.push_back(trace.calls[i].start - before.end);
    }
  }
  return gaps.empty() ? 0 : rank_value(gaps, 0.5);
}

/// Whether nearly every launch call returned only after its kernel had ended.
bool launches_block(const Trace& trace, std::span<const Op> ops) {
  std::int64_t launches = 0;
  std::int64_t blocked = 0;
  for (const Op& op : ops) {
    if (op.call != no_index && trace.calls[op.call].kind == CallKind::launch) {
      ++launches;
      blocked += trace.calls[op.call].end >= op.end ? 1 : 0;
    }
  }
  return launches > 1 && 10 * blocked >= 9 * launches;
}

constexpr Index foreign = no_index - 1;

/// By call: the position in `ops` of what it launched, `foreign`, or no_index.
std::vector<Index> launched_by(const Trace& trace, std::span<const Op> ops) {
  std::vector<Index> launched(trace.calls.size(), no_index);
  const int device = trace.streams[ops.front().stream].device;
  for (const Op& op : trace.ops) {
    if (op.call != no_index && trace.streams[op.stream].device == device) {
      launched[op.call] = foreign;
    }
  }
  for (Index i = 0; i < ops.size(); ++i) {
    if (ops[i].call != no_index) {
      launched[ops[i].call] = i;
    }
  }
  return launched;
}

}  // namespace

HostTimeline::HostTimeline(const Trace& trace, std::span<const Op> ops)
    : trace_(trace),
      launches_block_(launches_block(trace, ops)),
      bursts_(trace.threads.size()),
      waits_(trace.threads.size()),
      first_starts_(trace.names.size()) {
  for (const Op& op : trace.ops | std::views::reverse) {
    if (op.shape != no_index) {
      first_starts_[trace.shapes[op.shape].name] = op.start;
    }
  }
  struct Progress {
    Ns end = 0;
    Ns patience = -1;
    Index stream = no_index;  ///< Of its last launch, unless it has waited since.
    bool forked = false;
  };
  std::vector<Progress> threads(trace.threads.size());
  // A silence is the program's own pause if it is long for the program's pace: Python takes tens
  // of times as long between two calls as C++ does. After a wait, less of it is needed.
  const Ns long_gap = 20 * std::clamp<Ns>(usual_gap(trace), 0, 1'000'000);
  const Ns pause_after_wait = std::clamp<Ns>(long_gap, 200'000, 1'000'000);
  const Ns pause_after_launch = std::clamp<Ns>(long_gap, 1'000'000, 5'000'000);
  const std::vector<Index> launched = launched_by(trace, ops);
  for (Index i = 0; i < trace.calls.size(); ++i) {
    const Call& call = trace.calls[i];
    Progress& thread = threads[call.thread];
    if (call.kind == CallKind::lazy_load) {
      lazy_loads_.push_back(i);
    }
    if (call.start < thread.end || call.kind == CallKind::page_faults) {
      continue;  // Inside another call.
    }
    if (call.start - thread.end > thread.patience) {
      bursts_[call.thread].push_back(call.start);
    }
    thread.end = call.end;
    const auto cause = blocking_cause(call, launched[i] < foreign ? &ops[launched[i]] : nullptr);
    if (cause) {
      waits_[call.thread].push_back({i, *cause, thread.forked && cause == Cause::host_sync});
    }
    if (cause == Cause::host_sync) {
      thread.stream = no_index;
    } else if (launched[i] < foreign) {
      const Index stream = ops[launched[i]].stream;
      thread.forked = thread.stream != no_index && (thread.forked || thread.stream != stream);
      thread.stream = stream;
    }
    if (launched[i] == foreign) {
      thread.patience = -1;
    } else if (cause || thread.patience < 0) {
      thread.patience = pause_after_wait;
    }
    if (!cause && launched[i] < foreign) {
      thread.patience = pause_after_launch;
    }
  }
}

std::optional<Cause> HostTimeline::blocking_cause(const Call& call, const Op* launched) const {
  switch (call.kind) {
    case CallKind::device_sync:
    case CallKind::stream_sync:
    case CallKind::event_sync:
    case CallKind::poll:
      return Cause::host_sync;
    case CallKind::allocate:
    case CallKind::release:
      return Cause::allocation;
    case CallKind::lazy_load:
      return Cause::lazy_loading;
    case CallKind::copy_async:
      return launched && launched->pageable ? std::optional(Cause::pageable_copy) : std::nullopt;
    case CallKind::copy_blocking:
      if (launched && launched->kind == OpKind::device_copy) {
        return std::nullopt;
      }
      // It blocks whatever the memory is, so the memory is at fault only if copying took the time.
      return launched && launched->pageable &&
                     2 * (launched->end - launched->start) >= call.end - call.start
                 ? Cause::pageable_copy
                 : Cause::host_sync;
    case CallKind::launch:
      // Loading comes before the start. On a full queue, the start comes long after the call.
      if (launched && std::min(call.end, launched->start) - call.start > slow_launch_ns &&
          first_use(*launched) && launched->start - call.end < slow_launch_ns) {
        return Cause::lazy_loading;
      }
      return launches_block_ ? std::optional(Cause::launch_blocking) : std::nullopt;
    default:
      return std::nullopt;
  }
}

Ns HostTimeline::burst_start(const Call& call) const {
  const std::vector<Ns>& starts = bursts_[call.thread];
  const auto next = std::ranges::upper_bound(starts, call.start);
  return next == starts.begin() ? call.start : *(next - 1);
}

std::span<const Wait> HostTimeline::waits(const Call& call, Ns from, Ns to) const {
  const std::vector<Wait>& all = waits_[call.thread];
  // What the thread did after `call` cannot have held it up.
  const Ns latest = std::min(to - 1, call.start);
  const auto first = std::ranges::partition_point(
      all, [&](const Wait& wait) { return trace_.calls[wait.call].end <= from; });
  const auto last = std::partition_point(
      first, all.end(), [&](const Wait& wait) { return trace_.calls[wait.call].start <= latest; });
  return {first, last};
}

std::optional<Wait> HostTimeline::main_wait(const Call& call, Ns from, Ns to) const {
  std::optional<Wait> longest;
  Ns longest_ns = 0;
  Ns total_ns = 0;
  for (const Wait& wait : waits(call, from, to) | std::views::reverse | std::views::take(16)) {
    const Call& blocked = trace_.calls[wait.call];
    const Ns length = std::min(blocked.end, to) - std::max(blocked.start, from);
    total_ns += length;
    if (length > longest_ns) {
      longest = wait;
      longest_ns = length;
    }
  }
  return 4 * total_ns >= to - from ? longest : std::nullopt;
}

Index HostTimeline::lazy_load(const Call& launch) const {
  const auto start_of = [&](Index load) { return trace_.calls[load].start; };
  const auto found = std::ranges::lower_bound(lazy_loads_, launch.start, {}, start_of);
  return found != lazy_loads_.end() && start_of(*found) < launch.end ? *found : no_index;
}

bool HostTimeline::first_use(const Op& op) const {
  return op.shape != no_index && first_starts_[trace_.shapes[op.shape].name] == op.start;
}

}  // namespace tailwave
