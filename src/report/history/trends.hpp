#pragma once

#include <span>
#include <vector>

#include "report/history/history_report.hpp"
#include "report/render/chart.hpp"

namespace tailwave {

/// One row through a history. Each point is a run's number, from 1, and its time in nanoseconds.
struct Trend {
  RowKey key;
  std::vector<Point> points;
};

/// In the order in which the rows first appear.
std::vector<Trend> find_trends(std::span<const HistoryEntry> entries);

Table largest_moves(const std::vector<Trend>& trends, std::size_t most);

/// A chart for each experiment and launch mode.
std::vector<Chart> trend_charts(const std::vector<Trend>& trends,
                                std::span<const HistoryEntry> entries);

}  // namespace tailwave
