#pragma once

#include <filesystem>

#include "formats/capture/capture_file.hpp"

namespace tailwave {

/// Throws InputError if a capture could not be saved there, or would replace a file unasked.
void check_save_path(const std::filesystem::path& path, bool replace);

/// The file is for its owner alone, and appears only once it is whole. Throws RunError.
void save_capture(const CaptureFile& capture, const std::filesystem::path& path);

/// Checks all of the file. Throws InputError that names it.
CaptureFile open_saved_capture(const std::filesystem::path& path);

}  // namespace tailwave
