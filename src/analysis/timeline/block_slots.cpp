#include "analysis/timeline/block_slots.hpp"

#include <algorithm>
#include <map>

#include "analysis/timeline/waves.hpp"

namespace tailwave {
namespace {

double slot_count(const BlockTrace& trace) {
  return static_cast<double>(trace.sms) * trace.slots_per_sm;
}

}  // namespace

Ns last_end(const BlockTrace& trace) {
  return std::ranges::max(trace.spans, {}, &BlockSpan::end).end;
}

std::optional<double> observed_idle_share(const BlockTrace& trace) {
  double held_ns = 0;
  Ns busy_ns = 0;
  Ns covered_to = 0;
  for (const BlockSpan& span : trace.spans) {
    held_ns += static_cast<double>(span.end - span.start);
    busy_ns += std::max<Ns>(0, span.end - std::max(span.start, covered_to));
    covered_to = std::max(covered_to, span.end);
  }
  if (busy_ns == 0) {
    return std::nullopt;
  }
  return 1 - (held_ns / (static_cast<double>(busy_ns) * slot_count(trace)));
}

std::optional<double> model_idle_share(const BlockTrace& trace, int tasks, int streams) {
  if (trace.grid == 0) {
    return std::nullopt;
  }
  const double waves = trace.grid / slot_count(trace);
  const double idle = 1 - ((1 - idle_share(waves)) * wave_model_speedup(waves, tasks, streams));
  return idle < 1e-12 ? 0 : idle;
}

std::vector<int> assign_slots(const BlockTrace& trace) {
  std::map<int, std::vector<Ns>> free_from;
  std::vector<int> slots;
  slots.reserve(trace.spans.size());
  for (const BlockSpan& span : trace.spans) {
    std::vector<Ns>& of_sm = free_from[span.sm];
    auto slot = std::ranges::find_if(of_sm, [&](Ns from) { return from <= span.start; });
    if (slot == of_sm.end()) {
      slot = std::ssize(of_sm) < trace.slots_per_sm ? of_sm.insert(slot, 0)
                                                    : std::ranges::min_element(of_sm);
    }
    *slot = span.end;
    slots.push_back(static_cast<int>(slot - of_sm.begin()));
  }
  return slots;
}

}  // namespace tailwave
