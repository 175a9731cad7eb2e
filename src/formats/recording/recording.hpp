#pragma once

#include <filesystem>

#include "formats/common/trace_file.hpp"

namespace tailwave {

/// Reads what `tailwave trace` recorded. One that was cut short opens, with a note. Throws
/// InputError for one that is damaged, or from a newer version.
TraceFile read_recording(const std::filesystem::path& path, const ReadOptions& options = {});

}  // namespace tailwave
