#pragma once

#include <string>
#include <vector>

#include "analysis/compare/row_times.hpp"
#include "report/render/report.hpp"

namespace tailwave {

/// What a history keeps of a run.
struct HistoryEntry {
  struct Time {
    RowKey key;
    double ns = 0;
  };

  std::string id;
  std::string label;
  std::string date;
  std::string stopped;
  int repeat = 1;
  Environment environment;
  std::string csv;  ///< Its rows of history.csv, under the header.
  std::vector<Time> times;
};

HistoryEntry history_entry(const Run& run, CsvStyle style);

/// history.csv and trend plots, oldest run first. `entries` must not be empty.
Report render_history(std::vector<HistoryEntry> entries, const std::vector<std::string>& notes);

}  // namespace tailwave
