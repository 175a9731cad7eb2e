#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace tailwave {

using Paths = std::vector<std::filesystem::path>;

/// Empty if the file cannot be read.
std::string text_of(const std::filesystem::path& file);

/// Without the hidden ones, and with `rank2` before `rank10`.
Paths entries_of(const std::filesystem::path& folder);

/// The files that a command reads, and what else lay in its folders.
struct InputFiles {
  Paths paths;
  std::map<std::string, Paths> passed_over;  ///< By what they are.

  /// With an objection, the file is passed over.
  void add(const std::filesystem::path& file, std::string_view objection);

  /// Sentences that name what was passed over.
  std::vector<std::string> notes() const;
};

/// The inputs that are files, and what `in_folder` finds in the others. None is listed twice.
/// Throws InputError for one that is missing.
InputFiles list_inputs(const std::vector<std::string>& inputs,
                       InputFiles (*in_folder)(const std::filesystem::path&));

/// For names of files that several machines may write to one folder.
std::string host_name();

}  // namespace tailwave
