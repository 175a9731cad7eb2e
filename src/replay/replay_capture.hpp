#pragma once

#include <string>

#include "capture/capture.hpp"

namespace tailwave {

struct ReplayRequest {
  std::string path;  ///< Of the capture, for other processes.
  int copies = 1;
  Ns switch_ns = 0;
  Ns deadline = 0;
  bool plans = false;  ///< The capture is one step, whose best schedule is to be found.
};

/// Surveys and measures a capture in processes of their own, and fills in the run's one experiment.
/// Where it is stopped after the times are known, the run says so. Throws RunError.
void replay_capture(Capture capture, const ReplayRequest& request, Run& run);

/// Only the survey, as JSON. Empty if kernels cannot be observed here.
std::string survey_capture(const Capture& capture, const ReplayRequest& request);

}  // namespace tailwave
