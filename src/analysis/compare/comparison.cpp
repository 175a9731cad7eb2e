#include "analysis/compare/comparison.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <set>

#include "analysis/compare/environments.hpp"
#include "analysis/compare/row_judgement.hpp"
#include "tailwave/error.hpp"

namespace tailwave {
namespace {

/// Of an alarm in any row, if every row is as slow as the threshold allows. The rows share it
/// evenly (Bonferroni), which holds however they are correlated.
constexpr double false_alarm_chance = 0.01;

struct Side {
  std::vector<RowTime> row_times;
  std::vector<Environment> environments;
  std::set<std::string> cards;

  Side(std::span<const Run> runs, bool by_connections) {
    for (const Run& run : runs) {
      for (RowTime& row_time : row_times_of(run)) {
        row_time.key.connections = by_connections ? row_time.key.connections : 0;
        row_times.push_back(std::move(row_time));
      }
      environments.push_back(run.environment);
      cards.insert(run.environment.gpu_uuid);
    }
  }
};

void check_models(const Side& base, const Side& fresh) {
  std::set<std::string> models;
  for (const Side* side : {&base, &fresh}) {
    for (const Environment& environment : side->environments) {
      models.insert(environment.device.name);
    }
  }
  models.erase("");
  if (models.size() > 1) {
    throw InputError(fmt::format(
        "the runs are from different GPU models: {}. Pass --across-gpus to compare them anyway",
        fmt::join(models, " and ")));
  }
}

std::vector<MatchedRow> match(const Side& base, const Side& fresh) {
  std::vector<MatchedRow> rows;
  std::map<RowKey, std::size_t> positions;
  const auto row_of = [&](const RowTime& row_time) -> MatchedRow& {
    const auto [entry, added] = positions.try_emplace(row_time.key, rows.size());
    return added ? rows.emplace_back(MatchedRow{row_time.key}) : rows[entry->second];
  };
  for (const RowTime& row_time : base.row_times) {
    row_of(row_time).base.push_back(&row_time);
  }
  for (const RowTime& row_time : fresh.row_times) {
    row_of(row_time).fresh.push_back(&row_time);
  }
  return rows;
}

std::string first_row(const Side& side) {
  if (side.row_times.empty()) {
    return "has no rows";
  }
  const RowKey& key = side.row_times[0].key;
  return fmt::format("starts with {} {}{}", key.workload, key.params,
                     key.tasks > 0
                         ? fmt::format(" --tasks {} --launch {} --iterations {}", key.tasks,
                                       name_of(key.schedule->launch), key.iterations)
                         : "");
}

void conclude(Comparison& comparison, const Tolerance& tolerance) {
  const auto& rows = comparison.rows;
  const auto counted = std::ranges::count_if(rows, &ComparedRow::counts);
  const auto doubtful = std::ranges::count_if(rows, [](const ComparedRow& row) {
    return row.counts && row.judgement == Judgement::inconclusive;
  });
  comparison.inconclusive_share =
      counted > 0 ? static_cast<double>(doubtful) / static_cast<double>(counted) : 1;
  if (std::ranges::any_of(rows, &ComparedRow::fails)) {
    comparison.result = GateResult::failed;
  } else if (comparison.inconclusive_share > tolerance.max_inconclusive ||
             (tolerance.max_inconclusive < 1 && std::ranges::any_of(rows, &ComparedRow::suspect))) {
    comparison.result = GateResult::undecided;
  }
}

}  // namespace

Comparison compare_runs(std::span<const Run> base, std::span<const Run> fresh,
                        const Tolerance& tolerance) {
  const bool by_connections = std::ranges::any_of(base, sweeps_connections) ||
                              std::ranges::any_of(fresh, sweeps_connections);
  const Side was(base, by_connections);
  const Side is(fresh, by_connections);
  if (!tolerance.across_gpus) {
    check_models(was, is);
  }
  std::vector<MatchedRow> rows = match(was, is);
  const auto common = std::ranges::count_if(
      rows, [](const MatchedRow& row) { return !row.base.empty() && !row.fresh.empty(); });
  if (common == 0) {
    throw InputError(fmt::format("the runs have no row in common: BASE {}, and NEW {}",
                                 first_row(was), first_row(is)));
  }
  const Standard standard{.threshold = tolerance.threshold,
                          .chance = false_alarm_chance / static_cast<double>(common),
                          .other_machine = was.cards != is.cards};
  Comparison comparison{.changes = environment_changes(was.environments, is.environments)};
  for (MatchedRow& row : rows) {
    if (std::optional<ComparedRow> judged = judge_row(std::move(row), standard)) {
      comparison.rows.push_back(std::move(*judged));
    }
  }
  conclude(comparison, tolerance);
  return comparison;
}

}  // namespace tailwave
