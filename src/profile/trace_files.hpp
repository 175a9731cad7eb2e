#pragma once

#include "base/files.hpp"
#include "formats/common/trace_file.hpp"

namespace tailwave {

/// Tells the format from the file's content. Throws InputError, and never changes the file.
TraceFile read_trace_file(const std::filesystem::path& path, const ReadOptions& options = {});

/// The files themselves, and for each folder the traces in it, in order of rank. None is listed
/// twice. Throws InputError for a path that is missing or a folder that holds no trace.
InputFiles list_trace_files(const std::vector<std::string>& inputs);

}  // namespace tailwave
