#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "analysis/compare/row_times.hpp"

namespace tailwave {

/// The gravest comes first.
enum class Judgement : std::uint8_t { wrong, slower, missing, inconclusive, faster, added, same };
template <>
inline constexpr auto enum_names<Judgement> = std::to_array<std::string_view>(
    {"wrong", "slower", "missing", "inconclusive", "faster", "added", "same"});

/// Why a row is slower. Lost overlap shows in the records, or only in the speed-up.
enum class Blame : std::uint8_t { unknown, serial_too, timed_overlap, recorded_overlap };

/// A row on one side, as the mean over its runs.
struct Standing {
  std::optional<double> ns;
  std::optional<double> speedup;
  std::optional<double> overlap_share;
  std::optional<double> concurrency;
  int runs = 0;
};

struct ComparedRow {
  RowKey key;
  Judgement judgement = Judgement::same;
  Standing base;
  Standing fresh;
  std::optional<Interval> ratio;  ///< New over base. The bounds hold for all rows together.
  Blame blame = Blame::unknown;
  bool counts = false;   ///< Toward the share of inconclusive rows.
  bool suspect = false;  ///< Inconclusive, and too much slower for the comparison to pass.
  std::string reason;    ///< Why it is wrong, missing or inconclusive.

  bool lost_overlap() const { return blame >= Blame::timed_overlap; }
  bool fails() const { return judgement <= Judgement::missing; }
};

struct Tolerance {
  double threshold = 0.02;
  double max_inconclusive = 0.2;
  bool across_gpus = false;
};

enum class GateResult : std::uint8_t { passed, failed, undecided };

struct Comparison {
  std::vector<ComparedRow> rows;  ///< In the baseline's order, then the added ones.
  std::vector<std::string> changes;
  double inconclusive_share = 0;
  GateResult result = GateResult::passed;

  std::int64_t count(Judgement judgement) const {
    return std::ranges::count(rows, judgement, &ComparedRow::judgement);
  }
};

/// Each side is one run or several of the same thing. Throws InputError if they have no row in
/// common, or differ in their GPU model.
Comparison compare_runs(std::span<const Run> base, std::span<const Run> fresh,
                        const Tolerance& tolerance);

}  // namespace tailwave
