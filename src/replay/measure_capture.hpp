#pragma once

#include <functional>
#include <string>
#include <vector>

#include "replay/capture.hpp"
#include "replay/program_times.hpp"
#include "tailwave/result.hpp"

namespace tailwave {

struct Captured {
  Capture* capture = nullptr;
  Observations observations;
  Ns switch_ns = 0;
  std::vector<std::string> notes;
};

/// Times and traces the run's one experiment on the captured tasks, then tests them for dependence.
/// The program must be parked, and CUPTI out of the process. `hand_over` gets the run each time
/// that there is more in it, since the last step can end in a fault or a hang.
void measure_capture(Captured captured, Run run, const std::function<void(const Run&)>& hand_over);

}  // namespace tailwave
