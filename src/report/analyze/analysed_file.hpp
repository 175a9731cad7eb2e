#pragma once

#include <optional>
#include <string>
#include <vector>

#include "analysis/device_analysis.hpp"

namespace tailwave {

/// What is kept of one trace file once its records are freed.
struct AnalysedFile {
  std::string name;
  std::optional<int> rank;
  std::vector<std::string> notes;  ///< From its reader, and on the records that were left out.
  bool ranges_are_nvtx = true;
  bool has_kernels = false;
  std::vector<DeviceAnalysis> devices;      ///< None if no kernel was recorded, or selected.
  std::vector<std::string> timelines;       ///< SVG, for the first few of `devices`.
  std::vector<std::string> step_timelines;  ///< Likewise. Empty for a device with no steady state.
  std::vector<std::string> program;         ///< With its arguments, if tailwave ran it.
  std::string range;                        ///< That was selected.
};

/// A row of a table that spans files. `device` is null for a file that has none.
template <class Value>
struct Located {
  const AnalysedFile* file;
  const DeviceAnalysis* device;
  const Value* value;
};

}  // namespace tailwave
