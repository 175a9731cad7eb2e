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

/// Tells the format from the file's first bytes. Throws InputError, and never changes the file.
TraceFile read_trace_file(const std::filesystem::path& path, const ReadOptions& options = {});

/// The files themselves, and for each folder the traces in it, in order of rank. None is listed
/// twice. Throws InputError for a path that is missing or a folder that holds no trace.
std::vector<std::filesystem::path> list_trace_files(const std::vector<std::string>& inputs);

}  // namespace tailwave
