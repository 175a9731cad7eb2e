#include "store/join_shards.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <tuple>

#include "analysis/compare/environments.hpp"
#include "tailwave/error.hpp"

namespace tailwave {
namespace {

/// The copies of each shard, by its number.
using ShardCopies = std::map<int, std::vector<StoredRun*>>;

/// The same sweep on several nights has the same numbers, and only the folders tell them apart.
std::vector<ShardCopies> separate(const ShardCopies& sweep) {
  std::map<std::string, ShardCopies> by_home;
  bool doubled = false;
  for (const auto& [number, copies] : sweep) {
    doubled = doubled || copies.size() > 1;
    for (StoredRun* copy : copies) {
      by_home[copy->home][number].push_back(copy);
    }
  }
  std::vector<ShardCopies> sweeps;
  sweeps.reserve(by_home.size());
  for (const auto& [home, part] : by_home) {
    sweeps.push_back(part);
  }
  const auto several_shards = [](const ShardCopies& part) { return part.size() > 1; };
  return doubled && std::ranges::count_if(sweeps, several_shards) > 1 ? sweeps : std::vector{sweep};
}

/// One run for each shard that is there, by number.
std::vector<Run*> choose(const ShardCopies& sweep, std::vector<std::string>& notes) {
  std::vector<Run*> chosen;
  for (const auto& [number, copies] : sweep) {
    StoredRun* best = std::ranges::max(copies, {}, [](const StoredRun* each) {
      return std::pair(each->run.stopped.empty(), each->run.date);
    });
    chosen.push_back(&best->run);
    if (copies.size() > 1) {
      std::vector<std::string> paths;
      for (const StoredRun* copy : copies) {
        paths.push_back(copy->path);
      }
      notes.push_back(fmt::format("Shard {}/{} is doubled: {}. Only {} is used.", number,
                                  best->run.part->shards, fmt::join(paths, " and "), best->path));
    }
  }
  return chosen;
}

std::string what_is_missing(const ShardCopies& sweep, const std::vector<Run*>& shards) {
  const int count = shards[0]->part->shards;
  std::vector<std::string> absent;
  for (int number = 1; number <= count; ++number) {
    if (!sweep.contains(number)) {
      absent.push_back(fmt::format("{}/{}", number, count));
    }
  }
  std::vector<std::string> clauses;
  if (!absent.empty()) {
    clauses.push_back(fmt::format(
        fmt::runtime(absent.size() > 1 ? "shards {} are missing" : "shard {} is missing"),
        fmt::join(absent, ", ")));
  }
  for (const Run* shard : shards) {
    if (!shard->stopped.empty()) {
      clauses.push_back(
          fmt::format("in shard {}/{}, {}", shard->part->shard, count, shard->stopped));
    }
  }
  return fmt::format("{}", fmt::join(clauses, "; "));
}

void join_environment(Environment& whole, const Run& shard, std::vector<std::string>& notes) {
  Environment own = shard.environment;
  if (shard.experiments.empty()) {
    return;
  }
  add_card(whole, own);
  own.gpu_uuid = whole.gpu_uuid;
  if (const auto changes = environment_changes({whole}, {own}); !changes.empty()) {
    const std::string sentence = fmt::format("shard {}/{} {}", shard.part->shard,
                                             shard.part->shards, fmt::join(changes, ", and "));
    if (own.device.name != whole.device.name) {
      throw InputError(fmt::format("these shards cannot be merged: in {}", sentence));
    }
    notes.push_back(fmt::format("In {}.", sentence));
  }
}

Run join(const ShardCopies& sweep, std::vector<std::string>& notes) {
  const std::vector<Run*> shards = choose(sweep, notes);
  Run whole = *shards[0];
  whole.experiments.clear();
  whole.stopped = what_is_missing(sweep, shards);
  std::size_t longest = 0;
  for (const Run* shard : shards) {
    join_environment(whole.environment, *shard, notes);
    whole.date = std::min(whole.date, shard->date);
    longest = std::max(longest, shard->experiments.size());
  }
  // The experiments were dealt in turn.
  for (std::size_t turn = 0; turn < longest; ++turn) {
    for (Run* shard : shards) {
      if (turn < shard->experiments.size()) {
        whole.experiments.push_back(std::move(shard->experiments[turn]));
      }
    }
  }
  whole.part->shard = whole.part->shards = 1;
  return whole;
}

}  // namespace

JoinedRuns join_shards(std::vector<StoredRun> shards) {
  std::map<std::tuple<std::string, std::string, int, int>, ShardCopies> sweeps;
  for (StoredRun& shard : shards) {
    const Part& part = *shard.run.part;
    sweeps[{shard.run.label, part.sweep, part.shards, part.repeat}][part.shard].push_back(&shard);
  }
  JoinedRuns joined;
  for (const auto& [name, alike] : sweeps) {
    for (const ShardCopies& sweep : separate(alike)) {
      joined.runs.push_back(join(sweep, joined.notes));
    }
  }
  return joined;
}

}  // namespace tailwave
