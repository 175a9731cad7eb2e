#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace tailwave {

using Paths = std::vector<std::filesystem::path>;

/// Empty if the file cannot be read.
std::string text_of(const std::filesystem::path& file);

/// Without the hidden ones, and with `rank2` before `rank10`.
Paths entries_of(const std::filesystem::path& folder);

/// The inputs that are files, and what `in_folder` finds in the others. None is listed twice.
/// Throws InputError for one that is missing.
Paths list_inputs(const std::vector<std::string>& inputs,
                  Paths (*in_folder)(const std::filesystem::path&));

/// For names of files that several machines may write to one folder.
std::string host_name();

}  // namespace tailwave
