#pragma once

#include "formats/common/trace_file.hpp"

namespace tailwave {

/// An SQLite export from Nsight Systems. Only the strings that records name are read, so the
/// program's environment variables, which the file also holds, stay out of the trace.
TraceFile read_nsys(const std::filesystem::path& path, const ReadOptions& options);

}  // namespace tailwave
