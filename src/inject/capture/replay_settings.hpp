#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "tailwave/trace.hpp"

namespace tailwave {

/// What `tailwave replay` tells the library, through the environment that children inherit.
struct ReplaySettings {
  std::string folder;  ///< Private to this replay. It holds the files below.
  std::string range;   ///< A name or shell pattern; or else
  std::string kernel;  ///< a regular expression.
  std::int64_t skip = 0;
  int instances = 1;
  Ns switch_ns = -1;  ///< -1: by the kind of program.

  void variables(auto&& variable) {
    variable("TAILWAVE_REPLAY_FOLDER", folder);
    variable("TAILWAVE_REPLAY_RANGE", range);
    variable("TAILWAVE_REPLAY_KERNEL", kernel);
    variable("TAILWAVE_REPLAY_SKIP", skip);
    variable("TAILWAVE_REPLAY_INSTANCES", instances);
    variable("TAILWAVE_REPLAY_SWITCH_NS", switch_ns);
  }

  /// A run.json with the one experiment that is to be measured.
  std::string plan_file() const { return folder + "/plan.json"; }
  /// Made by the one process that captures.
  std::string claim_file() const { return folder + "/claim"; }
  /// A named pipe for that process's progress.
  std::string results_pipe() const { return folder + "/results"; }
  /// The names of the ranges or kernels that occurred, one a line.
  std::string seen_file() const { return folder + "/seen"; }
  /// One 64-bit number: the most instances that occurred in any process.
  std::string tally_file() const { return folder + "/tally"; }
};

}  // namespace tailwave
