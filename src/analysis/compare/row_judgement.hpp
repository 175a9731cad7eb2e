#pragma once

#include <vector>

#include "analysis/compare/comparison.hpp"

namespace tailwave {

/// One row's times, from every run that has it.
struct MatchedRow {
  RowKey key;
  std::vector<const RowTime*> base;
  std::vector<const RowTime*> fresh;
};

struct Standard {
  double threshold = 0;
  double chance = 0;  ///< Of a false alarm in this one row.
  bool other_machine = false;
};

/// Nothing for a row that neither side could measure.
std::optional<ComparedRow> judge_row(MatchedRow row, const Standard& standard);

}  // namespace tailwave
