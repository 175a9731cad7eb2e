#include "analysis/causes/stalls.hpp"

#include <algorithm>
#include <ranges>
#include <utility>

#include "analysis/causes/barriers.hpp"
#include "analysis/causes/host.hpp"

namespace tailwave {
namespace {

/// An operation that nothing stalls starts within this time of being launched, or of its turn.
constexpr Ns prompt_ns = 8'000;
/// A release this soon before a start explains it.
constexpr Ns slack_ns = 30'000;
/// Operations of one stream that follow each other this closely are one run of work.
constexpr Ns run_gap_ns = 100'000;
constexpr int default_connections = 8;
/// Without launch records, a gap this long is taken for a pause.
constexpr Ns pause_ns = 1'000'000;
/// What a profiler adds to each launch. The program does not lose that time when it runs alone.
constexpr Ns tracing_ns = 1'500;
/// The driver's queue holds about 1,000 kernels, and fewer copies.
constexpr Index full_queue = 500;

/// By operation: the length of the run that it starts. Stalling work costs no more than that.
std::vector<Ns> run_lengths(const Trace& trace, std::span<const Op> ops) {
  std::vector<Ns> lengths(ops.size());
  std::vector<Index> next(trace.streams.size(), no_index);
  for (auto i = static_cast<Index>(ops.size()); i-- > 0;) {
    const Index after = std::exchange(next[ops[i].stream], i);
    const bool continues = after != no_index && ops[after].start - ops[i].end <= run_gap_ns;
    lengths[i] = (continues ? ops[after].start + lengths[after] : ops[i].end) - ops[i].start;
  }
  return lengths;
}

/// The stream that does most of the work, or no_index.
Index dominant_stream(const Trace& trace, std::span<const Op> ops) {
  std::vector<double> work(trace.streams.size());
  double total = 0;
  for (const Op& op : ops) {
    work[op.stream] += static_cast<double>(op.end - op.start);
    total += static_cast<double>(op.end - op.start);
  }
  const auto most = std::ranges::max_element(work);
  return *most >= 0.6 * total ? static_cast<Index>(most - work.begin()) : no_index;
}

/// Kernels, and copies that could run beside them and are long enough for that to matter.
bool has_engine_of_its_own(const Op& op) {
  return op.kind == OpKind::kernel || (!op.pageable && op.end - op.start > slack_ns &&
                                       (op.kind == OpKind::upload || op.kind == OpKind::download));
}

class Walk {
 public:
  Walk(const Trace& trace, std::span<const Op> ops, const std::function<void(const Stall&)>& visit)
      : trace_(trace),
        ops_(ops),
        visit_(visit),
        host_(trace, ops),
        barriers_(find_barriers(trace, ops)),
        runs_(run_lengths(trace, ops)),
        dominant_(dominant_stream(trace, ops)),
        stream_ends_(trace.streams.size()),
        drained_(ops.front().start) {}

  void step(Index i) {
    const Op& op = ops_[i];
    const Ns turn = stream_ends_[op.stream];
    bool queued = false;
    last_idle_ = op.start - drained_ > slack_ns ? op.start : last_idle_;
    last_empty_ = op.start >= drained_ ? op.start : last_empty_;
    if (op.call == no_index) {
      if (op.start - drained_ > pause_ns) {
        visit_({.from = drained_, .to = op.start, .gpu = Stall::Gpu::paused});
      }
    } else {
      const Call& call = trace_.calls[op.call];
      queued = call.end < turn;
      if (i > 0 && !stalled_by_host_function(i, std::max(call.end, turn)) &&
          !stalled_on_device(i, call, std::max(call.end, turn))) {
        stalled_by_host(i, call, turn);
      }
    }
    if (op.stream == dominant_ && has_engine_of_its_own(op)) {
      stalled_in_line(i);
      last_in_line_ = i;
    }
    if (queued && op.start - turn < slack_ns) {
      last_turn_ = turn;
    }
    streams_seen_ += turn == 0 ? 1 : 0;
    stream_ends_[op.stream] = std::max(turn, op.end);
    if (op.end > drained_) {
      last_shared_ = shared(i);
      drained_ = op.end;
    }
  }

 private:
  /// Whether others ran beside operation `i`, the current one, for half of its time.
  bool shared(Index i) const {
    const Op& op = ops_[i];
    const Ns next = i + 1 < ops_.size() ? ops_[i + 1].start : op.end;
    const Ns alone = std::min(next, op.end) - std::max(drained_, op.start);
    return 2 * alone < op.end - op.start;
  }

  /// The part of a stall from `ready` in which something else ran.
  void stall_while_busy(Index i, Ns ready, const Wait& wait) const {
    const Ns to = std::min(drained_, ops_[i].start);
    const Ns from = std::max(ready, to - runs_[i]);
    if (from < to) {
      visit_({from, to, i, wait.call, wait.cause, Stall::Gpu::busy, false, wait.ends_step});
    }
  }

  void stall_while_idle(Index i, Ns from, Ns to, const Wait& wait) const {
    if (from < to) {
      visit_({from, to, i, wait.call, wait.cause, Stall::Gpu::idle, false, wait.ends_step});
    }
  }

  /// A stream that starts late beside many others, and so runs on alone after them, costs that end.
  void stall_at_end(Index i, Ns ready, const Wait& wait) const {
    const Ns start = ops_[i].start;
    const Ns end = start + runs_[i];
    if (const Ns from = std::max(drained_, end - (start - ready));
        drained_ - start > slack_ns && from < end) {
      visit_({from, end, i, wait.call, wait.cause, Stall::Gpu::busy, true});
    }
  }

  /// Whether it could not share the GPU with the kernel before it, whatever room that left.
  bool needs_gpu_to_itself(Index i, const Call& call) const {
    const Index before = ops_[i - 1].shape;
    return trace_.names[call.name].contains("Cooperative") ||
           (before != no_index && ops_[i].start + prompt_ns >= drained_ &&
            trace_.shapes[before].carveout_percent !=
                trace_.shapes[ops_[i].shape].carveout_percent);
  }

  /// Whether so many earlier launches were still queued that the host had to wait for room.
  bool behind_full_queue(Index i) const {
    const auto later = ops_.subspan(i + 1);
    const auto earlier_by = [&](Index calls) {
      return
          [=, own = ops_[i].call](const Op& op) { return op.call < own && own - op.call >= calls; };
    };
    return std::ranges::any_of(later | std::views::take(8), earlier_by(full_queue)) &&
           std::ranges::count_if(later | std::views::take(8 * full_queue), earlier_by(1)) >=
               full_queue;
  }

  /// Why an operation that was launched, and whose turn had come, did not start.
  std::optional<Wait> device_cause(Index i, const Call& call, Ns ready) const {
    const Op& op = ops_[i];
    const Barrier& barrier = barriers_[i];
    const bool released = barrier.release > ready && op.start - barrier.release <= slack_ns;
    const bool after_all = op.start >= drained_;
    if (const Index load = host_.lazy_load(call); load != no_index && after_all && !released) {
      return Wait{op.call, Cause::lazy_loading};
    }
    if (released && barrier.cause == Cause::connections) {
      return Wait{no_index, Cause::connections};
    }
    // Without channel ids: it started when another stream's waiting operation left the queue.
    const bool dequeued = op.kind == OpKind::kernel && op.channel < 0 && last_turn_ > ready &&
                          op.start - last_turn_ <= slack_ns;
    if (released ? barrier.cause == Cause::event_wait || barrier.unknown_event
                 : barrier.unknown_event && (after_all || shared(i))) {
      if (!released && dequeued && streams_seen_ >= default_connections &&
          op.start - last_empty_ > slack_ns) {
        return Wait{no_index, Cause::connections};
      }
      // A wait before work that overlaps is a fork, and one after such work is a join.
      return shared(i) || last_shared_ ? std::nullopt
                                       : std::optional(Wait{barrier.call, Cause::event_wait});
    }
    if (released) {
      return Wait{op.call, Cause::default_stream};
    }
    if (op.kind != OpKind::kernel) {
      return std::nullopt;  // Its copy engine was busy.
    }
    if (after_all && host_.first_use(op)) {
      return Wait{op.call, Cause::lazy_loading};
    }
    if (dequeued) {
      return Wait{no_index, Cause::connections};
    }
    if (needs_gpu_to_itself(i, call)) {
      return Wait{no_index, Cause::exclusive};
    }
    // If it stayed back while the GPU stood empty, it waited for something that is not recorded.
    return last_idle_ > ready ? std::nullopt : std::optional(Wait{no_index, Cause::gpu_full});
  }

  bool stalled_on_device(Index i, const Call& call, Ns ready) const {
    const Op& op = ops_[i];
    if (op.start - ready <= prompt_ns || drained_ <= ready) {
      return false;
    }
    // A graph's own edges are not recorded.
    const auto found =
        call.kind == CallKind::graph_launch ? std::nullopt : device_cause(i, call, ready);
    if (found) {
      stall_while_busy(i, ready, *found);
    }
    if (found && found->cause != Cause::gpu_full) {
      stall_at_end(i, ready, *found);
    }
    return true;
  }

  bool stalled_by_host_function(Index i, Ns ready) const {
    const Wait wait{barriers_[i].host_function, Cause::host_function};
    if (wait.call == no_index || ops_[i].start - ready <= prompt_ns) {
      return false;
    }
    stall_while_busy(i, ready, wait);
    stall_while_idle(i, std::max(ready, drained_), ops_[i].start, wait);
    return true;
  }

  void stalled_by_host(Index i, const Call& call, Ns turn) const {
    const Op& op = ops_[i];
    const Ns burst = host_.burst_start(call);
    const Ns ready = std::max({turn, burst, std::min(drained_, op.start) - runs_[i]});
    if (ready < std::min(drained_, call.end)) {
      const std::optional<Wait> wait = host_.main_wait(call, ready, op.start);
      stall_while_busy(
          i, ready,
          wait ? *wait
               : Wait{op.call, behind_full_queue(i) ? Cause::queue_full : Cause::launch_bound});
    }
    if (op.start <= drained_ || call.end + prompt_ns / 2 <= drained_) {
      return;
    }
    if (burst > drained_) {
      visit_({.from = drained_, .to = op.start, .gpu = Stall::Gpu::paused});
      return;
    }
    // A wait that let the GPU drain is also to blame for the time that it takes to refill it.
    Wait between{op.call, Cause::launch_bound};
    Ns from = drained_;
    for (const Wait& wait : host_.waits(call, drained_, op.start)) {
      const Call& blocked = trace_.calls[wait.call];
      stall_while_idle(i, from, blocked.start, between);
      between = blocked.start < drained_ ? wait : between;
      const Ns begin = std::max(from, blocked.start);
      from = std::min(blocked.end, op.start);
      stall_while_idle(i, begin, from, wait);
    }
    const Ns traced_from =
        between.cause == Cause::launch_bound ? std::max(from, op.start - tracing_ns) : op.start;
    stall_while_idle(i, from, traced_from, between);
    if (traced_from < op.start) {
      visit_({.from = traced_from, .to = op.start, .gpu = Stall::Gpu::tracing});
    }
  }

  /// On the stream that does most of the work, each kernel stands in line behind the one before.
  void stalled_in_line(Index i) const {
    if (last_in_line_ == no_index) {
      return;
    }
    const Op& op = ops_[i];
    const Op& before = ops_[last_in_line_];
    if (op.kind != OpKind::kernel && op.kind == before.kind) {
      return;
    }
    const Ns to = stream_ends_[op.stream];
    Wait wait{no_index, Cause::one_stream};
    if (op.call != no_index) {
      const Call& call = trace_.calls[op.call];
      if (host_.burst_start(call) > before.end) {
        return;
      }
      if (call.end > before.end) {
        wait = host_.main_wait(call, before.start, to).value_or(wait);
      }
    } else if (op.start - to > pause_ns) {
      return;
    }
    const Ns from = std::max(before.start, to - runs_[i]);
    visit_({from, to, i, wait.call, wait.cause, Stall::Gpu::busy, true, wait.ends_step});
  }

  const Trace& trace_;
  std::span<const Op> ops_;
  const std::function<void(const Stall&)>& visit_;
  HostTimeline host_;
  std::vector<Barrier> barriers_;
  std::vector<Ns> runs_;
  Index dominant_;
  std::vector<Ns> stream_ends_;
  Ns drained_;                ///< When all that has started so far has ended.
  bool last_shared_ = false;  ///< Of the operation that ends then.
  Ns last_turn_ = 0;          ///< When a stream last became ready for an operation in its queue.
  Ns last_empty_ = 0;         ///< When an operation last started on an empty GPU, as after a join.
  Ns last_idle_ = 0;          ///< When a long idle gap last ended.
  int streams_seen_ = 0;
  Index last_in_line_ = no_index;
};

void visit_page_faults(const Trace& trace, std::span<const Op> ops,
                       const std::function<void(const Stall&)>& visit) {
  Ns charged_to = 0;
  Index running = 0;
  for (Index call = 0; call < trace.calls.size(); ++call) {
    if (const Call& faults = trace.calls[call]; faults.kind == CallKind::page_faults) {
      while (running + 1 < ops.size() && ops[running].end <= faults.start) {
        ++running;
      }
      // In place of a thread, faults have the number of their GPU.
      const Stream& stream = trace.streams[ops[running].stream];
      if (trace.threads[faults.thread] != Thread{stream.process, stream.device}) {
        continue;
      }
      const Ns from = std::max({charged_to, faults.start, ops[running].start});
      charged_to = std::max(charged_to, std::min(faults.end, ops[running].end));
      if (from < charged_to) {
        visit({from, charged_to, running, call, Cause::page_faults, Stall::Gpu::idle});
      }
    }
  }
}

}  // namespace

void for_each_stall(const Trace& trace, std::span<const Op> ops,
                    const std::function<void(const Stall&)>& visit) {
  if (ops.empty()) {
    return;
  }
  Walk walk(trace, ops, visit);
  for (Index i = 0; i < ops.size(); ++i) {
    walk.step(i);
  }
  visit_page_faults(trace, ops, visit);
}

}  // namespace tailwave
