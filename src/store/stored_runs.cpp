#include "store/stored_runs.hpp"

#include <fmt/chrono.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <functional>
#include <optional>
#include <random>
#include <set>

#include "base/files.hpp"
#include "base/parallel.hpp"
#include "base/text.hpp"
#include "formats/run/run_json.hpp"
#include "store/journal.hpp"
#include "tailwave/error.hpp"

namespace tailwave {
namespace {

namespace fs = std::filesystem;

/// Links to folders are followed, but each folder is searched once.
void search(const fs::path& folder, std::set<fs::path>& seen, std::vector<fs::path>& files) {
  if (!seen.insert(fs::canonical(folder)).second) {
    return;
  }
  for (const char* name : {"run.json", "run.json.gz"}) {
    if (fs::exists(folder / name)) {
      return files.push_back(folder / name);
    }
  }
  for (const fs::path& entry : entries_of(folder)) {
    if (fs::is_directory(entry)) {
      search(entry, seen, files);
    }
  }
}

InputFiles runs_in(const fs::path& folder) {
  std::set<fs::path> seen;
  InputFiles files;
  search(folder, seen, files.paths);
  for (const fs::path& entry : files.paths.empty() ? entries_of(folder) : Paths()) {
    files.add(entry, may_be_run(entry) ? "" : "no run");
  }
  if (files.paths.empty()) {
    throw InputError(fmt::format(
        "there is no run.json in or below {}{}. {}", folder.string(),
        Journal::has_sweep(folder) ? ". Its sweep is unfinished: run it again with --resume" : "",
        fmt::join(files.notes(), " ")));
  }
  return files;
}

std::string home_of(const fs::path& file, const Part& part) {
  fs::path folder = fs::absolute(file).lexically_normal().parent_path();
  if (folder.filename() == repeat_folder(part.repeat)) {
    folder = folder.parent_path();
  }
  return folder.parent_path();
}

/// What `keep` makes of each whole run, and of each merged one.
template <class Kept>
Loaded<Kept> load(const std::vector<fs::path>& files, RunDetail detail,
                  const std::function<Kept(Run)>& keep) {
  std::vector<std::optional<Kept>> whole(files.size());
  std::vector<StoredRun> shards(files.size());
  in_parallel(files.size(), 8, [&](std::size_t i) {
    Run run = read_run(files[i], detail);
    if (const Part part = run.part.value_or(Part()); part.shards > 1) {
      shards[i] = {std::move(run), files[i], home_of(files[i], part)};
    } else {
      whole[i] = keep(std::move(run));
    }
  });
  std::erase_if(shards, [](const StoredRun& shard) { return !shard.run.part; });
  JoinedRuns joined = join_shards(std::move(shards));
  std::set<std::string> merged;
  std::vector<Kept> kept;
  for (Run& run : joined.runs) {
    merged.insert(run.id);
    kept.push_back(keep(std::move(run)));
  }
  for (std::optional<Kept>& each : whole) {
    // An earlier merge of the same shards is no further run.
    if (each && !merged.contains(each->id)) {
      kept.push_back(std::move(*each));
    }
  }
  std::vector<std::string> notes = joined.notes;
  for (const Kept& run : kept) {
    if (!run.stopped.empty()) {
      notes.push_back(fmt::format("Run {} is incomplete: {}.", run.id, run.stopped));
    }
  }
  return {std::move(kept), joined.notes, notes};
}

}  // namespace

std::vector<fs::path> find_runs(const std::vector<std::string>& inputs) {
  const InputFiles files = list_inputs(inputs, runs_in);
  for (const std::string& note : files.notes()) {
    fmt::print(stderr, "tailwave: {}\n", note);
  }
  return files.paths;
}

Loaded<Run> load_runs(const std::vector<fs::path>& files) {
  return load<Run>(files, RunDetail::records, [](Run run) { return run; });
}

Loaded<HistoryEntry> load_history(const std::vector<fs::path>& files, CsvStyle style) {
  return load<HistoryEntry>(files, RunDetail::times,
                            [=](const Run& run) { return history_entry(run, style); });
}

Run new_run(const std::string& label, const std::string& command_line) {
  const std::tm now = fmt::gmtime(std::time(nullptr));
  return {.id = fmt::format("run-{:%Y%m%d-%H%M%S}-{:06x}", now, std::random_device()() & 0xffffff),
          .label = printable(label),
          .date = fmt::format("{:%Y-%m-%dT%H:%M:%SZ}", now),
          .command = command_line,
          .version = TAILWAVE_VERSION};
}

}  // namespace tailwave
