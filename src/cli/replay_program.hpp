#pragma once

#include <string>
#include <vector>

#include "inject/capture/replay_settings.hpp"
#include "tailwave/result.hpp"

namespace tailwave {

/// Runs the program with the replay library in it, fills in the run's one experiment, and ends the
/// program. Throws RunError if that gives no times, and InputError if the hotspot does not occur.
/// An Interruption before the times leaves the experiment without a hotspot.
/// `timeout_ns` is the longest wait for any news.
void replay_program(const std::vector<std::string>& program, ReplaySettings settings, Ns timeout_ns,
                    Run& run);

}  // namespace tailwave
