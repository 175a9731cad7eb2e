#include "report/costs/question.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace tailwave {
namespace {

/// What sets a row's line apart from the others in the plot.
std::string label_of(const Cost& row, const Plot& plot) {
  const Arguments fixed{plot.params};
  std::vector<std::string> words;
  if (plot.measures.size() > 1) {
    words.push_back(row.measure);
  }
  for (const Argument& param : row.params.values) {
    if (param.name != plot.over.name && !fixed.has(param.name)) {
      words.push_back(param.name + '=' + param.value);
    }
  }
  return words.empty() ? row.measure : fmt::format("{}", fmt::join(words, " "));
}

std::vector<Point> percentiles(std::vector<Ns> samples) {
  std::ranges::sort(samples);
  std::vector<Point> points;
  for (std::size_t percent = 0; percent < 100 && !samples.empty(); ++percent) {
    points.push_back({static_cast<double>(percent),
                      static_cast<double>(samples[samples.size() * percent / 100]) / 1e3});
  }
  return points;
}

/// Times get a logarithmic axis where they span a decade.
bool spans_decade(const std::vector<Series>& all) {
  std::vector<double> values;
  for (const Series& series : all) {
    std::ranges::transform(series.points, std::back_inserter(values), &Point::y);
  }
  return !values.empty() && std::ranges::max(values) > 10 * std::ranges::min(values);
}

}  // namespace

Chart to_chart(const Plot& plot, const ProbeRows& rows) {
  const bool distribution = plot.over.name.empty();
  Chart chart{.title = std::string(plot.title),
              .x = {.label = distribution ? "percentile" : std::string(plot.x_label),
                    .logarithmic = !distribution}};
  for (const Measure& measure : plot.measures) {
    for (const Cost* row : rows.select(measure, plot.params)) {
      const std::string label = label_of(*row, plot);
      auto series = std::ranges::find(chart.series, label, &Series::label);
      if (series == chart.series.end()) {
        series = chart.series.insert(series, {.label = label});
      }
      if (distribution) {
        *series = {label, percentiles(row->samples), Series::Look::line};
      } else if (row->params.has(plot.over.name)) {
        series->points.push_back({row->params.real(plot.over.name), *row->value});
        std::ranges::sort(series->points, {}, &Point::x);
      }
      chart.y = row->unit == "us" ? Axis{.label = "time", .style = Style::microseconds}
                                  : Axis{.label = row->unit};
    }
  }
  chart.y.logarithmic = spans_decade(chart.series);
  return chart;
}

std::string speed_text(const Interval& speedup) {
  if (gains(speedup)) {
    return format_speedup(speedup.value) + " faster than";
  }
  return loses(speedup)
             ? format_speedup(1 / speedup.value) + " slower than"
             : fmt::format("not clearly different ({}) from", format_speedup(speedup.value));
}

std::string limit_text(const ProbeRows& rows, std::string_view things) {
  return rows.has(measure::limit) ? fmt::format("Yes: the driver refused more than {:.0f} {}.",
                                                rows.at(measure::limit).value, things)
                                  : fmt::format("None was met up to {:.0f} {}.",
                                                rows.at(measure::most_tried).value, things);
}

}  // namespace tailwave
