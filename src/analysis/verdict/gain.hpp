#pragma once

#include <optional>

#include "tailwave/trace.hpp"

namespace tailwave {

/// Where the time that streams saved came from, in nanoseconds. Any part but `underfill` and
/// `tail` can be negative.
struct GainSplit {
  double gap = 0;        ///< Less time with nothing running.
  double copy = 0;       ///< Less time with only copies running.
  double underfill = 0;  ///< Block slots filled that a kernel of under one wave left idle.
  double tail = 0;       ///< Block slots filled that a kernel's last wave left idle.
  double sharing = 0;    ///< The rest: contention, complementary kernels, uneven blocks.

  double total() const { return gap + copy + underfill + tail + sharing; }
};

/// The parts add up to the difference of the two spans, divided by `iterations`.
/// Unknown if the waves of a serial kernel are.
std::optional<GainSplit> split_gain(const Trace& serial, const Trace& streamed,
                                    const Device& device, int iterations = 1);

/// The wave model's speed-up, with each serial kernel weighted by its time. Unknown where waves
/// are, and where the tasks do not all launch the same kernels.
std::optional<double> model_speedup(const Trace& serial, const Device& device, int tasks,
                                    int streams);

/// The waves of the launch shape that takes the most time.
std::optional<double> dominant_waves(const Trace& trace, const Device& device);

}  // namespace tailwave
