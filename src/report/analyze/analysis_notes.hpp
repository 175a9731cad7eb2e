#pragma once

#include <string>
#include <vector>

#include "report/analyze/analysed_file.hpp"

namespace tailwave {

/// On the records that the profiler lost or the reader left out.
std::vector<std::string> loss_notes(const Trace& trace);

/// What a device's records lack, and which figures are empty for it.
std::vector<std::string> missing_notes(const DeviceAnalysis& device);

/// That a trace has no kernels, and how to record them.
std::string no_kernels_note();

}  // namespace tailwave
