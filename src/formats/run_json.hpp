#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "tailwave/result.hpp"

namespace tailwave {

inline constexpr int run_format_version = 1;

/// One line.
std::string to_json(const Run& run);

/// Throws InputError with the cause if the text is damaged, or from a newer version.
Run parse_run(std::string_view text);

/// `path` is a run.json or the folder that holds one. Errors name the file.
Run read_run(const std::filesystem::path& path);

}  // namespace tailwave
