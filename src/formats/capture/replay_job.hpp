#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "tailwave/trace.hpp"

namespace tailwave {

/// What `tailwave replay` asks of one run of the replayer.
struct ReplayJob {
  bool surveys = false;  ///< Or else it checks and measures.
  bool plans = false;    ///< The one task is a step, whose schedule is to be found.
  std::string capture;   ///< Paths.
  std::string survey;
  std::string progress;
  int copies = 1;
  Ns switch_ns = 0;
  std::string no_survey;  ///< Why there is none.
  // Operations that faulted or hung in an earlier run: while observed, probed or reordered.
  std::vector<int> unpatched;
  std::vector<int> unprobed;
  std::vector<int> failures;
  std::string run;  ///< The path of a run.json with the one experiment to measure.
};

std::string to_json(const ReplayJob& job);
ReplayJob parse_job(std::string_view text);

}  // namespace tailwave
