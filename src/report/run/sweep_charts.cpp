#include "report/run/sweep_charts.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "analysis/timeline/waves.hpp"
#include "report/run/verdict_text.hpp"

namespace tailwave {
namespace {

/// For each workload, the numeric parameter that takes the most values.
std::map<std::string, std::string> swept_parameters(std::span<const Evaluation> evaluations) {
  std::map<std::pair<std::string, std::string>, std::set<std::string>> values;
  for (const Evaluation& evaluation : evaluations) {
    for (const Argument& argument : evaluation.experiment->arguments.values) {
      if (argument.value.find_first_not_of("0123456789.e-+") == std::string::npos) {
        values[{evaluation.experiment->workload, argument.name}].insert(argument.value);
      }
    }
  }
  std::map<std::string, std::string> swept;
  for (const auto& [key, distinct] : values) {
    const auto [entry, first] = swept.insert(key);
    if (distinct.size() > values.at(*entry).size()) {
      entry->second = key.second;
    }
  }
  return swept;
}

struct SweptParameter {
  std::string title;
  std::string parameter;
  std::map<double, const Evaluation*> points;
};

std::vector<SweptParameter> find_sweeps(const Run& run, std::span<const Evaluation> evaluations) {
  const auto swept = swept_parameters(evaluations);
  std::vector<SweptParameter> sweeps;
  for (const Evaluation& evaluation : evaluations) {
    const Experiment& experiment = *evaluation.experiment;
    const auto parameter = swept.find(experiment.workload);
    if (parameter == swept.end() || !experiment.arguments.has(parameter->second)) {
      continue;
    }
    Experiment rest{experiment.workload, experiment.arguments, experiment.plan,
                    experiment.connections};
    std::erase_if(rest.arguments.values,
                  [&](const Argument& a) { return a.name == parameter->second; });
    const std::string title = experiment_title(rest, run);
    auto sweep = std::ranges::find(sweeps, title, &SweptParameter::title);
    if (sweep == sweeps.end()) {
      sweep = sweeps.insert(sweep, {title, parameter->second});
    }
    sweep->points[experiment.arguments.real(parameter->second)] = &evaluation;
  }
  std::erase_if(sweeps, [](const SweptParameter& sweep) { return sweep.points.size() < 2; });
  return sweeps;
}

Series sawtooth(const SweptParameter& sweep, int streams) {
  constexpr int steps = 800;
  const double first = sweep.points.begin()->first;
  const double last = sweep.points.rbegin()->first;
  Series model{.label = "wave model", .look = Series::Look::model};
  for (int i = 0; i <= steps; ++i) {
    const double waves = first + ((last - first) * i / steps);
    model.points.push_back(
        {waves,
         wave_model_speedup(waves, sweep.points.begin()->second->experiment->plan.tasks, streams)});
  }
  return model;
}

Chart chart_of(const SweptParameter& sweep) {
  std::map<Schedule, std::vector<Point>> measured;
  int most_streams = 1;
  for (const auto& [x, evaluation] : sweep.points) {
    for (const Row& row : evaluation->experiment->rows) {
      if (const auto& speedup = evaluation->of(row).speedup; speedup && !row.schedule.serial()) {
        measured[row.schedule].push_back({x, speedup->value});
        most_streams = std::max(most_streams, row.schedule.streams);
      }
    }
  }
  if (measured.size() > 4) {
    std::erase_if(measured, [&](const auto& entry) {
      return entry.first.remedy == Remedy::none && entry.first.streams != most_streams;
    });
  }
  // Remedies and priorities can outnumber the colours. Then one launch mode stands for all.
  if (measured.size() > 6) {
    const Launch first = measured.begin()->first.launch;
    std::erase_if(measured, [&](const auto& entry) { return entry.first.launch != first; });
  }
  const bool in_waves = sweep.parameter == "waves";
  const double first = sweep.points.begin()->first;
  Chart chart{
      .title = sweep.title,
      .x = {.label = sweep.parameter,
            .logarithmic = !in_waves && first > 0 && sweep.points.rbegin()->first >= 10 * first},
      .y = {.label = "speed-up over serial in the same launch mode", .style = Style::speedup},
      .reference_y = 1};
  if (in_waves && !measured.empty()) {
    chart.series.push_back(sawtooth(sweep, most_streams));
  }
  for (const auto& [schedule, points] : measured) {
    // Lines between the points would hide the teeth.
    chart.series.push_back({schedule_text(schedule), points,
                            in_waves ? Series::Look::dots : Series::Look::joined_dots});
  }
  return chart;
}

}  // namespace

std::vector<Chart> sweep_charts(const Run& run, std::span<const Evaluation> evaluations) {
  std::vector<Chart> charts;
  for (const SweptParameter& sweep : find_sweeps(run, evaluations)) {
    if (Chart chart = chart_of(sweep); !chart.series.empty()) {
      charts.push_back(std::move(chart));
    }
  }
  return charts;
}

}  // namespace tailwave
