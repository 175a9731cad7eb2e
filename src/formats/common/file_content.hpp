#pragma once

#include <filesystem>
#include <string>
#include <string_view>

// What a file holds, whatever its name and whether or not it is gzip. All of it throws InputError.
namespace tailwave {

/// The first bytes: a few hundred, unless the file is shorter.
std::string head_of(const std::filesystem::path& file);

/// Whether text starts as a JSON object or array does.
bool starts_as_json(std::string_view head);

bool file_mentions(const std::filesystem::path& file, std::string_view text);

/// For readers that must seek.
void inflate_file(const std::filesystem::path& file, const std::filesystem::path& copy);

}  // namespace tailwave
