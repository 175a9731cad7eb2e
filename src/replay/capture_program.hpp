#pragma once

#include <string>
#include <vector>

#include "base/open_file.hpp"
#include "capture/mailbox.hpp"

namespace tailwave {

/// Runs the program until its hotspot is in `file`, and then ends it with all its processes. The
/// one instance of a capture is to stand for `copies` tasks. Returns false on an Interruption.
/// Throws InputError or RunError that says why there is no capture.
bool capture_program(const std::vector<std::string>& program, CaptureSettings settings, int copies,
                     Ns deadline, const OpenFile& file);

}  // namespace tailwave
