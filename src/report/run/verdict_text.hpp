#pragma once

#include <string>

#include "analysis/verdict/evaluation.hpp"

namespace tailwave {

/// The verdict in a few sentences: what to do, for what gain, where it comes from, at what cost.
std::string verdict_text(const Evaluation& evaluation, double min_gain);

/// Such as "sort n=1M type=u32, 4 tasks", then whatever else sets it apart within the run.
std::string experiment_title(const Experiment& experiment, const Run& run);

/// "serial", "4 streams", "4 streams, breadth first".
std::string streams_text(const Schedule& schedule);
/// "gated, 4 streams"
inline std::string schedule_text(const Schedule& schedule) {
  return std::string(name_of(schedule.launch)) + ", " + streams_text(schedule);
}

}  // namespace tailwave
