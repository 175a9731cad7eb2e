#include "report/history/history_report.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <span>
#include <tuple>
#include <utility>

#include "analysis/compare/environments.hpp"
#include "base/units.hpp"
#include "report/compare/key_fields.hpp"
#include "report/history/trends.hpp"
#include "report/render/markdown.hpp"
#include "report/render/terminal.hpp"

namespace tailwave {
namespace {

using enum Style;

constexpr std::size_t most_plots = 200;
constexpr std::size_t most_listed_runs = 30;
constexpr std::size_t most_listed_moves = 10;

Table history_table(const Run& run, const std::vector<RowTime>& row_times) {
  using Line = const RowTime&;
  const auto of_run = [](const char* name, const std::string& value) {
    return Field<RowTime>{name, "", text, [&value](Line) { return value; }};
  };
  const auto time = [](const char* name, double Interval::* part) {
    return Field<RowTime>{name, "", microseconds, [=](Line row) {
                            const bool known =
                                row.ok() && (row.samples > 1 || part == &Interval::value);
                            return known ? Cell(row.ns.*part / 1e3) : Cell();
                          }};
  };
  std::vector<Field<RowTime>> fields = {
      of_run("run_id", run.id), of_run("label", run.label), of_run("date", run.date),
      of_run("gpu", run.environment.device.name), of_run("driver", run.environment.driver)};
  add_fields(fields, leading_key_fields(), &RowTime::key);
  add_fields(fields, further_key_fields(), &RowTime::key);
  fields.insert(
      fields.end(),
      {{"status", "", text, [](Line row) { return row.ok() ? "ok" : row.reason; }},
       {"samples", "", number, [](Line row) { return row.ok() ? Cell(row.samples) : Cell(); }},
       time("median_us", &Interval::value),
       time("ci_low_us", &Interval::low),
       time("ci_high_us", &Interval::high),
       {"speedup", "", speedup, &RowTime::speedup}});
  return tabulate(row_times, fields);
}

std::string stacked_csv(std::span<HistoryEntry> entries) {
  std::size_t size = 0;
  for (const HistoryEntry& entry : entries) {
    size += entry.csv.size();
  }
  std::string csv;
  csv.reserve(size);
  for (HistoryEntry& entry : entries) {
    csv.append(std::exchange(entry.csv, {}), csv.empty() ? 0 : csv.find('\n') + 1);
  }
  return csv;
}

Table runs_table(std::span<const HistoryEntry> entries) {
  Table table{.columns = {{"", "Run", number},
                          {"", "Label"},
                          {"", "Date"},
                          {"", "Id"},
                          {"", "Since the run before"}}};
  for (std::size_t i = entries.size() - std::min(entries.size(), most_listed_runs);
       i < entries.size(); ++i) {
    const HistoryEntry& entry = entries[i];
    const auto changes =
        environment_changes({entries[i > 0 ? i - 1 : 0].environment}, {entry.environment});
    table.rows.push_back(
        {i + 1, entry.label, entry.date, entry.id, fmt::format("{}", fmt::join(changes, "; "))});
  }
  return table;
}

}  // namespace

HistoryEntry history_entry(const Run& run, CsvStyle style) {
  std::vector<RowTime> row_times = row_times_of(run);
  HistoryEntry entry{run.id,
                     run.label,
                     run.date,
                     run.stopped,
                     run.part.value_or(Part()).repeat,
                     run.environment,
                     to_csv(history_table(run, row_times), style)};
  entry.times.reserve(row_times.size());
  const bool by_connections = sweeps_connections(run);
  for (RowTime& row_time : row_times) {
    if (row_time.ok()) {
      row_time.key.connections = by_connections ? row_time.key.connections : 0;
      entry.times.push_back({std::move(row_time.key), row_time.ns.value});
    }
  }
  return entry;
}

Report render_history(std::vector<HistoryEntry> entries, const std::vector<std::string>& notes) {
  std::ranges::stable_sort(
      entries, {}, [](const HistoryEntry& entry) { return std::tie(entry.date, entry.repeat); });
  const std::vector<Trend> trends = find_trends(entries);
  const std::string summary = fmt::format(
      "{} from {} to {}, with {}. The table has the rows whose last time is furthest from their "
      "first. Whether that is more than noise is for tailwave compare to say.",
      counted(std::ssize(entries), "run"), entries.front().date.substr(0, 10),
      entries.back().date.substr(0, 10), counted(std::ssize(trends), "row"));
  const Table moves = largest_moves(trends, most_listed_moves);
  Report report{.terminal = wrapped(summary) + '\n' + to_terminal(moves)};
  report.files.push_back({"history.csv", stacked_csv(entries)});

  Markdown page;
  page.heading(1, "History");
  page.paragraph(summary);
  page.table(moves);
  page.bullets(notes);
  for (const std::string& note : notes) {
    report.terminal += '\n' + wrapped(note);
  }
  page.heading(2, entries.size() > most_listed_runs ? "The latest runs" : "Runs");
  page.table(runs_table(entries));
  page.heading(2, "Trends");
  const std::vector<Chart> charts = trend_charts(trends, entries);
  for (std::size_t i = 0; i < std::min(charts.size(), most_plots); ++i) {
    page.picture(charts[i].title, fmt::format("plots/trend-{}.svg", i + 1), to_svg(charts[i]));
  }
  if (charts.size() > most_plots) {
    page.paragraph(
        fmt::format("history.csv has the times for {} more.", charts.size() - most_plots));
  }
  return std::move(page).finish(std::move(report));
}

}  // namespace tailwave
