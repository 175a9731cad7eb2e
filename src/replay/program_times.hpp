#pragma once

#include <string>
#include <utility>
#include <vector>

#include "replay/operation.hpp"

namespace tailwave {

// A group is as many consecutive instances of the range as are captured.

/// A group that ran with neither capture nor tracing, from an idle GPU to completion.
struct TimedGroup {
  Ns wall_ns = 0;
  std::vector<Ns> host_ns;  ///< For each instance, without the time that the host waited.
  bool one_by_one =
      false;  ///< Each instance was timed alone, to leave out the pauses between them.
};

struct TracedGroup {
  Ns kernel_ns = 0;
  std::vector<std::pair<std::string, std::int64_t>> launches;  ///< Name and grid, sorted.
};

struct Observations {
  std::vector<TimedGroup> timed;
  std::vector<TracedGroup> traced;  ///< The first is the captured group.
  bool one_by_one = false;
};

/// What the program itself takes for the captured tasks.
struct ProgramTimes {
  std::vector<Ns> samples;
  std::vector<Ns> host_ns;  ///< For each task.
  Ns kernel_ns = 0;
  std::string varying_shapes;
  std::string source;  ///< A sentence: where `samples` come from.
};

ProgramTimes program_times(const std::vector<Task>& tasks, const Observations& observations);

}  // namespace tailwave
