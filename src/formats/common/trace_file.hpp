#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "tailwave/trace.hpp"

namespace tailwave {

/// A trace, with what its file says beyond the records.
struct TraceFile {
  Trace trace;
  std::optional<int> rank;
  std::vector<std::string> notes;  ///< Sentences for the report, such as that it was cut short.
  bool ranges_are_nvtx = true;     ///< Otherwise they are record_function, which replay cannot see.
};

struct ReadOptions {
  /// A PyTorch operator to keep as a range. Old traces file record_function under operators too.
  std::string range;
};

}  // namespace tailwave
