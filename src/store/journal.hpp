#pragma once

#include <filesystem>
#include <fstream>
#include <vector>

#include "tailwave/result.hpp"

namespace tailwave {

/// Keeps each experiment in the output folder as soon as it is measured, so that a sweep that is
/// killed outright can be resumed.
class Journal {
 public:
  explicit Journal(const std::filesystem::path& folder);

  /// Whether the folder holds a sweep to resume.
  static bool has_sweep(const std::filesystem::path& folder);

  /// What was measured so far, one run for each repeat that was begun: from the journal, or else
  /// from the reports of a sweep that ended in order. Throws InputError.
  std::vector<Run> resume();

  /// The first call replaces an earlier journal, unless that was resumed.
  void add(const Run& run, std::size_t experiment);

  /// Call it once the reports hold everything.
  void discard();

 private:
  std::filesystem::path path_;
  std::ofstream file_;
  bool continues_ = false;
  std::string stored_;  ///< Lines for resumed reports, which go first into a new journal.
};

/// Where a repeat's files go, within the output folder: `repeat-2`.
std::string repeat_folder(int repeat);

}  // namespace tailwave
