#include <algorithm>
#include <map>

#include "analysis/estimate/hotspots.hpp"
#include "analysis/timeline/kernels.hpp"
#include "trace/kernel_name.hpp"

namespace tailwave {
namespace {

constexpr std::size_t most_hotspots = 8;
constexpr std::size_t sampled_stretches = 3;
/// Of a longer stretch, only so many operations in its middle are sampled.
constexpr Index most_sampled_ops = 1024;
/// A stretch lasts while its kernels leave this share of the block slots idle, on average.
constexpr double least_room = 0.15;
constexpr Ns longest_gap_ns = 1'000'000;

struct Stretch {
  Index begin = 0;
  Index end = 0;
  Ns gpu_ns = 0;
  std::int64_t kernels = 0;
  Index leader = no_index;  ///< The name of the kernel that leaves the most time unused.
  double leader_ns = 0;
};

/// Finds the runs in which room outweighs fullness, as a maximum-sum search does.
std::vector<Stretch> find_stretches(const Trace& trace, std::span<const Op> ops,
                                    const std::vector<bool>& covered) {
  const Device device = device_of(trace, ops.front());
  std::vector<double> rooms;
  for (const Shape& shape : trace.shapes) {
    const auto known = occupancy(shape, device);
    rooms.push_back(known && !is_collective(trace.names[shape.name]) ? idle_share(known->waves)
                                                                     : 0);
  }
  std::vector<Stretch> found;
  Stretch current;
  Stretch best;
  double score = 0;
  double best_score = 0;
  const auto restart = [&](Index at) {
    if (best.kernels >= 2) {
      found.push_back(best);
    }
    current = best = {.begin = at};
    score = best_score = 0;
  };
  Ns drained = 0;
  for (Index i = 0; i < ops.size(); ++i) {
    const Op& op = ops[i];
    const Ns length = op.end - op.start;
    const Ns next = i + 1 < ops.size() ? ops[i + 1].start : op.end;
    const bool alone = 2 * (std::min(next, op.end) - std::max(drained, op.start)) >= length;
    if (op.start - drained > longest_gap_ns) {
      restart(i);
    }
    drained = std::max(drained, op.end);
    const double room_ns = op.shape == no_index ? 0 : rooms[op.shape] * static_cast<double>(length);
    score += room_ns - (least_room * static_cast<double>(length));
    if (covered[i] || !alone || score < best_score / 2) {
      restart(i + 1);
      continue;
    }
    current.end = i + 1;
    current.gpu_ns += length;
    current.kernels += op.kind == OpKind::kernel ? 1 : 0;
    if (room_ns > current.leader_ns) {
      current.leader = trace.shapes[op.shape].name;
      current.leader_ns = room_ns;
    }
    if (score > best_score) {
      best = current;
      best_score = score;
    }
  }
  restart(0);
  return found;
}

/// Cuts it into as many parts of equal time as there are streams.
void add_sample(const Trace& trace, std::span<const Op> ops, const Stretch& stretch, int streams,
                TraceHotspot& hotspot) {
  const Index size = std::min(stretch.end - stretch.begin, most_sampled_ops);
  ops = ops.subspan(stretch.begin + ((stretch.end - stretch.begin - size) / 2), size);
  double total_ns = 1;
  for (const Op& op : ops) {
    total_ns += static_cast<double>(op.end - op.start);
  }
  std::vector<TaskOps> parts(streams);
  double before_ns = 0;
  for (const Op& op : ops) {
    const auto length = static_cast<double>(op.end - op.start);
    parts[static_cast<std::size_t>((before_ns + (length / 2)) / total_ns * streams)].push_back(op);
    before_ns += length;
  }
  std::erase_if(parts, [](const TaskOps& part) { return part.empty(); });
  for (std::size_t p = 0; p + 1 < parts.size(); ++p) {
    if (parts[p].front().call != no_index && parts[p + 1].front().call != no_index) {
      const Call& first = trace.calls[parts[p].front().call];
      hotspot.host_work.push_back({.start = first.start,
                                   .end = trace.calls[parts[p + 1].front().call].start,
                                   .thread = first.thread});
    }
  }
  hotspot.tasks = std::max(hotspot.tasks, std::ssize(parts));
  hotspot.sample.push_back(std::move(parts));
}

}  // namespace

std::vector<TraceHotspot> underfilled_stretches(const Trace& trace, std::span<const Op> ops,
                                                int streams, const std::vector<bool>& covered) {
  struct Group {
    Ns gpu_ns = 0;
    std::vector<Stretch> longest;
  };
  std::map<Index, Group> by_leader;
  std::vector<Stretch> stretches = find_stretches(trace, ops, covered);
  std::ranges::sort(stretches, {},
                    [](const Stretch& each) { return std::pair(-each.gpu_ns, each.begin); });
  for (const Stretch& stretch : stretches) {
    Group& group = by_leader[stretch.leader];
    group.gpu_ns += stretch.gpu_ns;
    if (group.longest.size() < sampled_stretches) {
      group.longest.push_back(stretch);
    }
  }
  std::vector<std::pair<Index, Group>> groups(by_leader.begin(), by_leader.end());
  std::ranges::stable_sort(groups, std::greater{},
                           [](const auto& each) { return each.second.gpu_ns; });
  groups.resize(std::min(groups.size(), most_hotspots));

  std::vector<TraceHotspot> hotspots;
  for (const auto& [leader, group] : groups) {
    TraceHotspot hotspot{
        .kind = HotspotKind::stretch, .name = trace.names[leader], .serial_ns = group.gpu_ns};
    for (const Stretch& stretch : group.longest) {
      add_sample(trace, ops, stretch, streams, hotspot);
    }
    if (hotspot.tasks > 1) {
      hotspots.push_back(std::move(hotspot));
    }
  }
  return hotspots;
}

}  // namespace tailwave
