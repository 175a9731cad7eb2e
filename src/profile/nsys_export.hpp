#pragma once

#include "formats/common/trace_file.hpp"

namespace tailwave {

/// An .nsys-rep file, exported by the `nsys` on the PATH into a temporary folder.
TraceFile read_nsys_report(const std::filesystem::path& path, const ReadOptions& options);

}  // namespace tailwave
