#include <algorithm>
#include <map>

#include "analysis/estimate/hotspots.hpp"
#include "analysis/timeline/overlap.hpp"
#include "analysis/timeline/range_index.hpp"

namespace tailwave {
namespace {

constexpr std::size_t most_hotspots = 24;
/// No further group is sampled once this many operations are.
constexpr std::size_t enough_ops = 2000;
constexpr std::int64_t most_task_ops = 2048;
constexpr std::size_t run_ops = 16;

struct Family {
  std::string name;
  std::vector<Index> ranges;
  std::int64_t tasks = 0;
  std::int64_t ops = 0;
  Ns gpu_ns = 0;
};

/// Matches the names that begin with `stem`.
std::string pattern_of(std::string_view stem) {
  std::string pattern;
  for (const char c : stem) {
    pattern += std::string_view("\\*?[").contains(c) ? std::string{'\\', c} : std::string{c};
  }
  return pattern + '*';
}

/// Names that occur once and end in a number go together, as "branch*". So do those that PyTorch's
/// emit_nvtx gives one operator: "aten::mm, seq = 7, op_id = 57".
std::string family_name(const std::string& name, Index count) {
  if (const std::size_t comma = name.find(", ");
      name.contains(", seq = ") || name.contains(", op_id = ")) {
    return pattern_of(name.substr(0, comma + 1));
  }
  const std::size_t stem = name.find_last_not_of("0123456789") + 1;
  return count == 1 && stem < name.size() ? pattern_of(name.substr(0, stem)) : name;
}

/// Of the ranges that were open while `ops` were launched.
std::vector<Family> families(const Trace& trace, std::span<const Op> ops) {
  Ns first = std::numeric_limits<Ns>::max();
  Ns last = 0;
  for (const Op& op : ops) {
    if (op.call != no_index) {
      first = std::min(first, trace.calls[op.call].start);
      last = std::max(last, trace.calls[op.call].start);
    }
  }
  const auto is_open = [&](const Range& range) { return range.start <= last && range.end > first; };
  std::vector<Index> counts(trace.names.size());
  for (const Range& range : trace.ranges) {
    counts[range.name] += is_open(range) ? 1 : 0;
  }
  std::vector<Family> found;
  std::map<std::string, Index> by_name;
  std::vector<Index> family_of(trace.names.size(), no_index);
  for (Index r = 0; r < trace.ranges.size(); ++r) {
    const Index n = trace.ranges[r].name;
    if (!is_open(trace.ranges[r])) {
      continue;
    }
    if (family_of[n] == no_index) {
      const std::string label = family_name(trace.names[n], counts[n]);
      const auto [entry, added] = by_name.try_emplace(label, found.size());
      if (added) {
        found.push_back({.name = label});
      }
      family_of[n] = entry->second;
    }
    found[family_of[n]].ranges.push_back(r);
  }
  // The profiler's own ranges are whole training steps, each of which needs the one before.
  std::erase_if(found, [](const Family& each) { return each.name.starts_with("ProfilerStep#"); });
  return found;
}

/// Keeps those that occur twice or more, with the most time first.
void rank(std::vector<Family>& all, const RangeIndex& index) {
  for (Family& family : all) {
    if (family.ranges.size() > 1) {
      index.for_each(family.ranges, [&](const RangeIndex::Instance& instance) {
        ++family.tasks;
        family.gpu_ns += instance.gpu_ns;
        for (const RangeIndex::Slice& slice : instance.slices) {
          family.ops += slice.end - slice.begin;
        }
      });
    }
  }
  std::erase_if(all, [](const Family& family) { return family.tasks < 2; });
  std::ranges::stable_sort(all, std::greater{}, &Family::gpu_ns);
  all.resize(std::min(all.size(), most_hotspots));
}

TraceHotspot hotspot_of(const Trace& trace, std::span<const Op> ops, const RangeIndex& index,
                        const Family& family, int streams) {
  TraceHotspot hotspot{.name = family.name, .tasks = family.tasks, .serial_ns = family.gpu_ns};
  hotspot.thinning = 1 + (family.ops / family.tasks / most_task_ops);
  const bool whole = family.tasks <= sampled_groups * streams;
  const std::int64_t period = family.tasks / sampled_groups;
  std::int64_t seen = 0;
  std::size_t sampled_ops = 0;
  bool sampling = false;
  index.for_each(family.ranges, [&](const RangeIndex::Instance& instance) {
    // Groups end where their thirds of the trace do, away from the warm-up.
    const std::int64_t place = whole ? seen : (seen % period) - (period - streams);
    ++seen;
    sampling = place == 0 ? sampled_ops < enough_ops : sampling && place > 0;
    if (sampling) {
      if (place == 0) {
        hotspot.sample.emplace_back();
      }
      hotspot.sample.back().emplace_back();
      hotspot.host_work.push_back(trace.ranges[instance.range]);
    }
    std::size_t position = 0;
    for (const Index i : sampling ? index.members(instance) : std::vector<Index>()) {
      if ((position++ / run_ops) % hotspot.thinning == 0) {
        hotspot.sample.back().back().push_back(ops[i]);
        ++sampled_ops;
      }
    }
  });
  return hotspot;
}

/// The model starts from tasks that ran one after another, and had a kernel.
bool ran_serially(const TraceHotspot& hotspot) {
  Ns busy_ns = 0;
  Ns overlapped_ns = 0;
  std::int64_t kernels = 0;
  for (const std::vector<TaskOps>& group : hotspot.sample) {
    std::vector<Op> ops;
    for (const TaskOps& task : group) {
      ops.insert(ops.end(), task.begin(), task.end());
    }
    std::ranges::sort(ops, {}, &Op::start);
    const Overlap overlap = measure_overlap(ops);
    busy_ns += overlap.busy_ns;
    overlapped_ns += overlap.overlapped_ns;
    kernels += overlap.kernels;
  }
  return kernels > 0 && 4 * overlapped_ns <= busy_ns;
}

}  // namespace

std::vector<TraceHotspot> repeated_ranges(const Trace& trace, std::span<const Op> ops,
                                          const std::string& wanted, int streams) {
  if (trace.ranges.size() < 2) {
    return {};
  }
  const RangeIndex index(trace, ops);
  std::vector<Family> chosen;
  if (!wanted.empty()) {
    chosen.push_back({.name = wanted, .ranges = ranges_named(trace, wanted)});
    rank(chosen, index);
  }
  if (chosen.empty()) {
    chosen = families(trace, ops);
    rank(chosen, index);
  }
  std::vector<TraceHotspot> hotspots;
  for (const Family& family : chosen) {
    if (TraceHotspot hotspot = hotspot_of(trace, ops, index, family, streams);
        ran_serially(hotspot)) {
      hotspots.push_back(std::move(hotspot));
    }
  }
  return hotspots;
}

}  // namespace tailwave
