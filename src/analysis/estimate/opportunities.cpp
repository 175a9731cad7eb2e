#include "analysis/estimate/opportunities.hpp"

#include <algorithm>
#include <array>

#include "analysis/timeline/kernels.hpp"

namespace tailwave {
namespace {

/// Streams alone must gain this much to count as help.
constexpr double least_gain = 1.05;
/// Tasks that wait this long after their launch, on top of their own length, have a host that is
/// far ahead. It seems slow only because its launches block on a full queue.
constexpr Ns deep_queue_ns = 1'000'000;

/// The time that the thread spent in `work`, less its waits for the GPU.
Ns launching_ns(const Trace& trace, const Range& work) {
  Ns end = work.start;
  Ns waited = 0;
  for (auto call = std::ranges::lower_bound(trace.calls, work.start, {}, &Call::start);
       call != trace.calls.end() && call->start < work.end; ++call) {
    if (call->thread != work.thread || call->start < end) {
      continue;
    }
    using enum CallKind;
    const bool waits = std::ranges::count(std::array{device_sync, stream_sync, event_sync, poll,
                                                     copy_blocking, release},
                                          call->kind) > 0;
    end = call->end;
    waited += waits ? call->end - call->start : 0;
  }
  return std::max<Ns>(0, work.end - work.start - waited);
}

std::optional<bool> host_bound(const Trace& trace, const TraceHotspot& hotspot) {
  std::vector<Ns> host_ns;
  host_ns.reserve(hotspot.host_work.size());
  for (const Range& work : hotspot.host_work) {
    host_ns.push_back(launching_ns(trace, work));
  }
  if (host_ns.empty()) {
    return std::nullopt;
  }
  std::vector<Ns> gpu_ns;
  std::vector<Ns> queued_ns;
  for (const std::vector<TaskOps>& group : hotspot.sample) {
    for (const TaskOps& task : group) {
      Ns& total = gpu_ns.emplace_back();
      for (const Op& op : task) {
        total += (op.end - op.start) * hotspot.thinning;
      }
      const Op& last = task.back();
      queued_ns.push_back(last.call == no_index ? 0 : last.start - trace.calls[last.call].end);
    }
  }
  // Medians, because a profiler makes the first task far slower than the rest.
  const Ns task_ns = rank_value(gpu_ns, 0.5);
  return rank_value(queued_ns, 0.5) < deep_queue_ns + task_ns &&
         least_gain * static_cast<double>(rank_value(host_ns, 0.5)) > static_cast<double>(task_ns);
}

}  // namespace

double Opportunity::saved_ns() const {
  return estimate ? static_cast<double>(serial_ns) * (1 - (1 / estimate->speedup)) : 0;
}

double Opportunity::share() const {
  return static_cast<double>(serial_ns) /
         static_cast<double>(std::max({trace_ns, serial_ns, Ns{1}}));
}

double Opportunity::whole_speedup() const {
  return 1 / (1 - (share() * (1 - (1 / (estimate ? estimate->speedup : 1)))));
}

std::vector<Opportunity> find_opportunities(const Trace& trace, std::span<const Op> ops,
                                            const std::string& range, int streams) {
  if (ops.empty()) {
    return {};
  }
  const std::vector<TraceHotspot> hotspots = repeated_ranges(trace, ops, range, streams);
  std::vector<Opportunity> found;
  found.reserve(hotspots.size());
  for (const TraceHotspot& hotspot : hotspots) {
    found.push_back({.name = hotspot.name,
                     .tasks = hotspot.tasks,
                     .streams = streams,
                     .serial_ns = hotspot.serial_ns,
                     .estimate = estimate_speedup(trace, hotspot.sample, streams),
                     .host_bound = host_bound(trace, hotspot)});
  }
  return found;
}

}  // namespace tailwave
