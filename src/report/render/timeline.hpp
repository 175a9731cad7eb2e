#pragma once

#include <span>
#include <string>

#include "tailwave/trace.hpp"

namespace tailwave {

/// Operations of one trace, sorted by start. They are drawn from the first one's start.
struct TimelinePanel {
  std::string title;
  const Trace* trace = nullptr;
  std::span<const Op> ops;
  bool marks_critical_path = false;
  bool shows_ranges = false;  ///< Each above the operations that were launched in it.
  /// Where operations are under a pixel wide, their height is the share of the time that they run.
  bool by_density = false;
};

/// Streams against time, one panel above the next, all on the same scale. The picture stays
/// small however many operations there are.
std::string timeline_svg(std::span<const TimelinePanel> panels);

}  // namespace tailwave
