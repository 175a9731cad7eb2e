#pragma once

#include "formats/common/trace_file.hpp"

namespace tailwave {

/// Tells the format from the file's first bytes. Throws InputError, and never changes the file.
TraceFile read_trace_file(const std::filesystem::path& path, const ReadOptions& options = {});

/// The files themselves, and for each folder the traces in it, in order of rank. None is listed
/// twice. Throws InputError for a path that is missing or a folder that holds no trace.
std::vector<std::filesystem::path> list_trace_files(const std::vector<std::string>& inputs);

/// An .nsys-rep file, exported by the `nsys` on the PATH into a temporary folder.
TraceFile read_nsys_report(const std::filesystem::path& path, const ReadOptions& options);

}  // namespace tailwave
