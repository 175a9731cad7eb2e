#pragma once

#include "capture/program_times.hpp"

namespace tailwave {

/// Throws InputError unless every index, size and time is one that the host's code can rely on.
void check_capture(const Capture& capture, const Observations& observations);

}  // namespace tailwave
