#pragma once

#include <string>
#include <vector>

#include "profile/analyze_files.hpp"
#include "store/output_folder.hpp"

namespace tailwave {

struct TraceOptions {
  std::vector<std::string> program;
  std::string delay = "0";
  std::string duration;  ///< Empty: to the end.
  std::string max_size = "1G";
  AnalysisRequest analysis;  ///< Its range limits the recording too.
  OutputOptions output;
};

/// Runs and records the program, then reports on stderr: stdout is the program's. Returns the
/// program's wait status. It throws only before the program starts.
int trace_program(TraceOptions options);

}  // namespace tailwave
