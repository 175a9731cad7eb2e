#include "store/journal.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "formats/run/run_json.hpp"
#include "tailwave/error.hpp"

namespace tailwave {
namespace {

namespace fs = std::filesystem;

constexpr const char* journal_name = ".tailwave-journal";

/// A line is a position, and a run with only its experiments from there on.
std::string line_of(const Run& run, std::size_t first) {
  return fmt::format("{} {}", first, to_json(run));
}

void apply(Run more, std::size_t first, std::vector<Run>& runs) {
  const std::size_t repeat = more.part.value_or(Part()).repeat;
  if (repeat > runs.size() + 1) {
    return;
  }
  runs.resize(std::max(runs.size(), repeat));
  std::vector<Experiment>& all = runs[repeat - 1].experiments;
  if (first <= all.size()) {
    all.resize(std::max(all.size(), first + more.experiments.size()));
    std::ranges::move(more.experiments, all.begin() + static_cast<std::ptrdiff_t>(first));
  }
  more.experiments = std::move(all);
  runs[repeat - 1] = std::move(more);
}

std::vector<Run> replay(const fs::path& path) {
  std::vector<Run> runs;
  std::ifstream file(path, std::ios::binary);
  for (std::string line; std::getline(file, line);) {
    try {
      apply(parse_run(std::string_view(line).substr(line.find(' ') + 1)),
            std::strtoull(line.c_str(), nullptr, 10), runs);
    } catch (const InputError&) {
      continue;  // The kill tore this line. Its experiment is measured again.
    }
  }
  return runs;
}

std::vector<fs::path> stored_runs(const fs::path& folder) {
  std::error_code ignored;
  if (exists(folder / "run.json", ignored)) {
    return {folder};
  }
  std::vector<fs::path> paths;
  for (int repeat = 1; exists(folder / repeat_folder(repeat) / "run.json", ignored); ++repeat) {
    paths.push_back(folder / repeat_folder(repeat));
  }
  return paths;
}

}  // namespace

std::string repeat_folder(int repeat) { return fmt::format("repeat-{}", repeat); }

Journal::Journal(const fs::path& folder) : path_(folder / journal_name) {}

bool Journal::has_sweep(const fs::path& folder) {
  std::error_code ignored;
  return exists(folder / journal_name, ignored) || !stored_runs(folder).empty();
}

std::vector<Run> Journal::resume() {
  std::vector<Run> runs = replay(path_);
  continues_ = !runs.empty();
  if (!continues_) {
    for (const fs::path& path : stored_runs(path_.parent_path())) {
      stored_ += line_of(runs.emplace_back(read_run(path)), 0);
    }
  }
  return runs;
}

void Journal::add(const Run& run, std::size_t experiment) {
  if (!file_.is_open()) {
    file_.open(path_, std::ios::binary | (continues_ ? std::ios::app : std::ios::trunc));
    // The last line of a resumed journal may lack its end.
    file_ << (continues_ ? "\n" : std::exchange(stored_, {}));
  }
  const Run part{.id = run.id,
                 .label = run.label,
                 .date = run.date,
                 .command = run.command,
                 .version = run.version,
                 .min_gain = run.min_gain,
                 .environment = run.environment,
                 .experiments = {run.experiments.at(experiment)},
                 .part = run.part};
  if (!(file_ << line_of(part, experiment)).flush()) {
    throw RunError(fmt::format("cannot write to {}", path_.parent_path().string()));
  }
}

void Journal::discard() {
  file_.close();
  std::error_code ignored;
  fs::remove(path_, ignored);
}

}  // namespace tailwave
