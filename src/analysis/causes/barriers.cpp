#include "analysis/causes/barriers.hpp"

#include <algorithm>
#include <map>
#include <numeric>
#include <utility>

#include "base/sorting.hpp"

namespace tailwave {
namespace {

/// A wait on an unknown stream is taken to be for any launch that follows this soon.
constexpr Ns blind_wait_reach_ns = 5'000'000;

/// CUPTI numbers the first context's legacy default stream 7.
bool legacy(const Stream& stream) {
  return stream.kind == StreamKind::legacy_default ||
         (stream.kind == StreamKind::unknown && stream.id == 7);
}

/// Follows the host's calls in order, as the driver saw them.
class Ordering {
 public:
  explicit Ordering(const Trace& trace)
      : trace_(trace),
        streams_(trace.streams.size()),
        blind_waits_(trace.threads.size(), 0),
        last_streams_(trace.threads.size(), no_index) {}

  void call(Index index) {
    const Call& call = trace_.calls[index];
    const Key event{trace_.threads[call.thread].process, call.event};
    if (call.kind == CallKind::event_record && call.stream != no_index && call.event != no_index) {
      StreamState& state = streams_[call.stream];
      // On the legacy default stream it is ordered with the blocking streams, as work would be.
      if (const Stream& stream = trace_.streams[call.stream]; legacy(stream)) {
        Context& context = contexts_[{stream.process, stream.context}];
        context.legacy_end = std::max(context.legacy_end, context.blocking_end);
      }
      events_[event] = std::max(state.end, state.next.release);
    } else if (call.kind == CallKind::host_function && last_streams_[call.thread] != no_index) {
      streams_[last_streams_[call.thread]].next.host_function = index;
    } else if (call.kind == CallKind::stream_wait && call.stream == no_index) {
      blind_waits_[call.thread] = index + 1;
    } else if (call.kind == CallKind::stream_wait) {
      Barrier& next = streams_[call.stream].next;
      const auto recorded = events_.find(event);
      next.call = index;
      if (recorded == events_.end()) {
        next.unknown_event = true;
      } else {
        next.release = std::max(next.release, recorded->second);
      }
    }
  }

  Barrier launch(const Op& op) {
    const Stream& stream = trace_.streams[op.stream];
    StreamState& state = streams_[op.stream];
    Barrier barrier = std::exchange(state.next, {});
    const Call& call = trace_.calls[op.call];
    if (const Index wait = blind_waits_[call.thread];
        wait > state.calls_seen && call.start - trace_.calls[wait - 1].end < blind_wait_reach_ns) {
      barrier.call = wait - 1;
      barrier.unknown_event = true;
    }
    // A release after the start shows that the rule did not bind, as on a non-blocking stream.
    const auto consider = [&](Ns release, Cause cause) {
      if (release > std::max(barrier.release, state.end) && release <= op.start) {
        barrier.release = release;
        barrier.cause = cause;
      }
    };
    if (stream.kind != StreamKind::non_blocking) {
      Context& context = contexts_[{stream.process, stream.context}];
      consider(legacy(stream) ? context.blocking_end : context.legacy_end, Cause::default_stream);
      Ns& end = legacy(stream) ? context.legacy_end : context.blocking_end;
      end = std::max(end, op.end);
    }
    if (op.channel >= 0 && op.kind == OpKind::kernel) {
      // The head of a queue leaves it when its own stream is ready for it.
      Ns& head = channels_[{stream.process, op.channel}];
      consider(head, Cause::connections);
      head = std::max(head, state.end);
    }
    state.end = std::max(state.end, op.end);
    state.calls_seen = op.call + 1;
    last_streams_[call.thread] = op.stream;
    return barrier;
  }

 private:
  using Key = std::pair<std::int64_t, std::int64_t>;  ///< A process and an id within it.
  struct StreamState {
    Ns end = 0;
    Barrier next;
    Index calls_seen = 0;
  };
  struct Context {
    Ns legacy_end = 0;
    Ns blocking_end = 0;
  };

  const Trace& trace_;
  std::vector<StreamState> streams_;
  std::vector<Index> blind_waits_;   ///< By thread: one past its last wait on an unknown stream.
  std::vector<Index> last_streams_;  ///< By thread: where it launched last.
  std::map<Key, Ns> events_;
  std::map<Key, Ns> channels_;
  std::map<Key, Context> contexts_;
};

}  // namespace

std::vector<Barrier> find_barriers(const Trace& trace, std::span<const Op> ops) {
  std::vector<Index> order(ops.size());
  std::ranges::iota(order, 0);
  sort_unless_sorted(order, [&](Index i) { return ops[i].call; });

  std::vector<Barrier> barriers(ops.size());
  Ordering ordering(trace);
  Index next_call = 0;
  for (const Index i : order) {
    if (ops[i].call == no_index) {
      break;
    }
    for (; next_call < ops[i].call; ++next_call) {
      ordering.call(next_call);
    }
    barriers[i] = ordering.launch(ops[i]);
  }
  return barriers;
}

}  // namespace tailwave
