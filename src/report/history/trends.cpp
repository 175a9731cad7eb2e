#include "report/history/trends.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "base/text.hpp"
#include "report/compare/key_fields.hpp"
#include "report/run/verdict_text.hpp"

namespace tailwave {
namespace {

constexpr std::size_t most_dots = 40;
constexpr std::size_t most_ticks = 7;

/// Evenly spaced runs, by their label, or else by their number.
std::vector<Tick> run_ticks(std::span<const HistoryEntry> entries) {
  std::vector<Tick> ticks;
  const std::size_t step = (entries.size() + most_ticks - 1) / most_ticks;
  for (std::size_t i = (entries.size() - 1) % step; i < entries.size(); i += step) {
    const std::string& label = entries[i].label;
    ticks.push_back(
        {static_cast<double>(i + 1), label.empty() ? std::to_string(i + 1) : abridged(label, 12)});
  }
  return ticks;
}

}  // namespace

std::vector<Trend> find_trends(std::span<const HistoryEntry> entries) {
  std::vector<Trend> trends;
  std::map<RowKey, std::size_t> positions;
  for (std::size_t run = 0; run < entries.size(); ++run) {
    for (const HistoryEntry::Time& time : entries[run].times) {
      const auto [entry, added] = positions.try_emplace(time.key, trends.size());
      Trend& trend = added ? trends.emplace_back(Trend{time.key}) : trends[entry->second];
      trend.points.push_back({static_cast<double>(run + 1), time.ns});
    }
  }
  return trends;
}

Table largest_moves(const std::vector<Trend>& trends, std::size_t most) {
  const auto ratio = [](const Trend* trend) {
    return trend->points.back().y / trend->points.front().y;
  };
  std::vector<const Trend*> moved;
  moved.reserve(trends.size());
  for (const Trend& trend : trends) {
    moved.push_back(&trend);
  }
  std::ranges::stable_sort(moved, {},
                           [&](const Trend* trend) { return -std::abs(std::log(ratio(trend))); });
  moved.resize(std::min(moved.size(), most));
  using enum Style;
  return tabulate<const Trend*>(
      moved,
      {{"", "Workload", text, [](const Trend* trend) { return subject_text(trend->key); }},
       {"", "Row", text, [](const Trend* trend) { return variant_text(trend->key); }},
       {"", "First", nanoseconds, [](const Trend* trend) { return trend->points.front().y; }},
       {"", "Last", nanoseconds, [](const Trend* trend) { return trend->points.back().y; }},
       {"", "Change", number,
        [&](const Trend* trend) { return fmt::format("{:+.1f}%", (ratio(trend) - 1) * 100); }}});
}

std::vector<Chart> trend_charts(const std::vector<Trend>& trends,
                                std::span<const HistoryEntry> entries) {
  const Axis runs{.label = "Run, oldest first", .ticks = run_ticks(entries)};
  std::vector<Chart> charts;
  std::map<std::string, std::size_t> positions;
  for (const Trend& trend : trends) {
    const std::optional<Schedule>& schedule = trend.key.schedule;
    const std::string title =
        subject_text(trend.key) + (schedule ? fmt::format(", {}", name_of(schedule->launch)) : "");
    const auto [entry, added] = positions.try_emplace(title, charts.size());
    Chart& chart =
        added ? charts.emplace_back(Chart{title, runs, {"Median time", Style::nanoseconds}})
              : charts[entry->second];
    chart.series.push_back(
        {schedule ? streams_text(*schedule) : trend.key.metric, trend.points,
         trend.points.size() > most_dots ? Series::Look::line : Series::Look::joined_dots});
  }
  return charts;
}

}  // namespace tailwave
