#pragma once

#include <string>
#include <vector>

#include "analysis/verdict/evaluation.hpp"

namespace tailwave {

struct VerdictText {
  std::string lead;  ///< At most three sentences: what to do, what it gains, and why.
  std::vector<std::string> conditions;

  /// All of it as one paragraph.
  std::string joined() const;
};

VerdictText verdict_text(const Evaluation& evaluation, double min_gain);

/// Such as "sort n=1M type=u32, 4 tasks", then whatever else sets it apart within the run.
std::string experiment_title(const Experiment& experiment, const Run& run);

/// "serial", "4 streams", "4 streams, breadth first".
std::string streams_text(const Schedule& schedule);
/// "gated, 4 streams"
inline std::string schedule_text(const Schedule& schedule) {
  return std::string(name_of(schedule.launch)) + ", " + streams_text(schedule);
}

}  // namespace tailwave
