#include "analysis/verdict/gain.hpp"

#include <algorithm>
#include <vector>

#include "analysis/timeline/overlap.hpp"
#include "analysis/timeline/waves.hpp"

namespace tailwave {
namespace {

struct ShapeLoad {
  double waves = 0;
  double ns = 0;
  int launches = 0;
};

/// Empty if any kernel's waves are unknown.
std::optional<std::vector<ShapeLoad>> shape_loads(const Trace& trace, const Device& device) {
  std::vector<ShapeLoad> loads;
  for (const Shape& shape : trace.shapes) {
    const std::optional<Occupancy> known = occupancy(shape, device);
    if (!known) {
      return std::nullopt;
    }
    loads.push_back({.waves = known->waves});
  }
  for (const Op& op : trace.ops) {
    if (op.kind == OpKind::kernel) {
      loads[op.shape].ns += static_cast<double>(op.end - op.start);
      ++loads[op.shape].launches;
    }
  }
  return loads;
}

}  // namespace

std::optional<GainSplit> split_gain(const Trace& serial, const Trace& streamed,
                                    const Device& device, int iterations) {
  const auto loads = shape_loads(serial, device);
  if (!loads) {
    return std::nullopt;
  }
  double underfill_room = 0;
  double tail_room = 0;
  for (const ShapeLoad& load : *loads) {
    (load.waves < 1 ? underfill_room : tail_room) += load.ns * idle_share(load.waves) / iterations;
  }
  const Overlap before = measure_overlap(serial.ops);
  const Overlap after = measure_overlap(streamed.ops);
  const auto drop = [&](Ns Overlap::* time) {
    return static_cast<double>(before.*time - after.*time) / iterations;
  };
  const double room = underfill_room + tail_room;
  const double filled = std::clamp(drop(&Overlap::busy_ns), 0.0, room);
  const double filled_share = room > 0 ? filled / room : 0;
  return GainSplit{.gap = drop(&Overlap::idle_ns),
                   .copy = drop(&Overlap::copy_only_ns),
                   .underfill = underfill_room * filled_share,
                   .tail = tail_room * filled_share,
                   .sharing = drop(&Overlap::busy_ns) - filled};
}

std::optional<double> model_speedup(const Trace& serial, const Device& device, int tasks,
                                    int streams) {
  double before = 0;
  double after = 0;
  for (const ShapeLoad& load : shape_loads(serial, device).value_or(std::vector<ShapeLoad>())) {
    if (load.launches % tasks != 0) {
      return std::nullopt;
    }
    before += load.ns;
    after += load.ns / wave_model_speedup(load.waves, tasks, streams);
  }
  return after > 0 ? std::optional(before / after) : std::nullopt;
}

std::optional<double> dominant_waves(const Trace& trace, const Device& device) {
  const auto loads = shape_loads(trace, device);
  if (!loads || loads->empty()) {
    return std::nullopt;
  }
  return std::ranges::max(*loads, {}, &ShapeLoad::ns).waves;
}

}  // namespace tailwave
