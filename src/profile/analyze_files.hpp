#pragma once

#include <filesystem>
#include <span>
#include <string>

#include "analysis/timeline/selection.hpp"
#include "report/render/report.hpp"
#include "tailwave/parameters.hpp"

namespace tailwave {

struct AnalysisRequest {
  Selection selection;
  int streams = 4;  ///< For the estimates.
  std::string command_line;
  std::string label;
  std::vector<std::string> program;  ///< That was traced, if that is known.
  Arguments settings;  ///< The CUDA settings of the traced program, where they are known.
  std::vector<std::string> notes;  ///< Sentences for the report, about no one trace.
};

/// Reads and analyses the traces, a few at a time. Throws InputError if one cannot be read, or if
/// there are kernels and the selection holds none of them.
Report analyze_files(std::span<const std::filesystem::path> paths, const AnalysisRequest& request,
                     CsvStyle style);

}  // namespace tailwave
