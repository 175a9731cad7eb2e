#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "report/history/history_report.hpp"
#include "store/join_shards.hpp"

namespace tailwave {

/// The run files that the inputs name: themselves, a folder's run.json, or those in the folders
/// below it. Throws InputError for a folder with none.
std::vector<std::filesystem::path> find_runs(const std::vector<std::string>& inputs);

template <class Kept>
struct Loaded {
  std::vector<Kept> runs;  ///< With shards merged.
  std::vector<std::string> shard_notes;
  std::vector<std::string> notes;  ///< Those, then one for each incomplete run.
};

Loaded<Run> load_runs(const std::vector<std::filesystem::path>& files);
/// The same for times alone. Only a few runs are in memory at once.
Loaded<HistoryEntry> load_history(const std::vector<std::filesystem::path>& files, CsvStyle style);

/// A run with no results yet, that starts now.
Run new_run(const std::string& label, const std::string& command_line);

}  // namespace tailwave
