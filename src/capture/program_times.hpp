#pragma once

#include <string>
#include <vector>

#include "capture/capture.hpp"

namespace tailwave {

// A group is as many consecutive instances of the range as are captured.

/// A group like the captured one that ran uncaptured, from an idle GPU to completion.
struct TimedGroup {
  Ns wall_ns = 0;
  std::vector<Ns> host_ns;  ///< For each instance, without the time that the host waited.
  bool one_by_one = false;  ///< Each instance was timed alone, without the pauses between them.
  bool traced = false;      ///< Which makes each launch a little slower.
};

struct TracedGroup {
  Ns kernel_ns = 0;
  bool same_shapes = true;  ///< As the captured group.
};

struct Observations {
  std::vector<TimedGroup> timed;
  std::vector<TracedGroup> traced;  ///< The first is the captured group.
  bool one_by_one = false;
};

/// What the program itself takes for the captured tasks.
struct ProgramTimes {
  std::vector<Ns> samples;  ///< Empty unless like passes ran uncaptured.
  std::vector<Ns> host_ns;  ///< For each task.
  Ns own_work_ns = 0;
  Ns kernel_ns = 0;
  std::string varying_shapes;
  std::string source;  ///< A sentence: where `samples` come from.
};

ProgramTimes program_times(const Capture& capture, const Observations& observations);

}  // namespace tailwave
