#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "tailwave/result.hpp"

namespace tailwave {

inline constexpr int run_format_version = 1;

inline constexpr int most_shards = 100'000;

/// Records are most of a file, and times do not need them.
enum class RunDetail : std::uint8_t { times, records };

/// One line.
std::string to_json(const Run& run);

/// Throws InputError with the cause if the text is damaged, or from a newer version.
Run parse_run(std::string_view text, RunDetail detail = RunDetail::records);

/// `path` is a run.json, which may be gzipped, or the folder that holds one. Errors name the file.
Run read_run(const std::filesystem::path& path, RunDetail detail = RunDetail::records);

/// By its content. A file that cannot be read may be one, and read_run says what is wrong with it.
bool may_be_run(const std::filesystem::path& file);

}  // namespace tailwave
