#pragma once

#include <string_view>

#include "formats/common/trace_file.hpp"

namespace tailwave {

using TraceReader = TraceFile (*)(const std::filesystem::path&, const ReadOptions&);

struct TraceFormat {
  /// Null for a format that tailwave knows and cannot read. For a file that only resembles a trace,
  /// it is the reader that can say what is wrong.
  TraceReader read = nullptr;
  std::string_view objection;  ///< What the file is and what to do. Empty for a trace.
};

/// Tells a file's format from its content, gzip or not. Throws InputError if it cannot be read.
TraceFormat format_of(const std::filesystem::path& file);

/// An .nsys-rep file, exported by the `nsys` on the PATH into a temporary folder.
TraceFile read_nsys_report(const std::filesystem::path& path, const ReadOptions& options);

}  // namespace tailwave
