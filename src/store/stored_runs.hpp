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

/// With their records, and with shards merged.
JoinedRuns load_runs(const std::vector<std::filesystem::path>& files);

struct History {
  std::vector<HistoryEntry> entries;
  std::vector<std::string> notes;
};

/// The same for times alone. Only a few runs are in memory at once.
History load_history(const std::vector<std::filesystem::path>& files);

}  // namespace tailwave
