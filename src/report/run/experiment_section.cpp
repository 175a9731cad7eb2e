#include "report/run/experiment_section.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>

#include "base/units.hpp"
#include "report/common/finding_fields.hpp"
#include "report/render/timeline.hpp"
#include "report/run/hotspot_section.hpp"
#include "report/run/run_tables.hpp"
#include "report/run/step_section.hpp"
#include "report/run/tail_picture.hpp"
#include "report/run/verdict_text.hpp"

namespace tailwave {
namespace {

/// Gated shows best what the GPU does with streams, since the host plays no part in it.
const Row* pictured_row(const Evaluation& evaluation) {
  for (const Launch launch : {Launch::gated, Launch::live, Launch::graph}) {
    const Row* row = evaluation.showcase(launch);
    const Row* serial = evaluation.experiment->serial(launch);
    if (row != nullptr && row->records && serial != nullptr && serial->records) {
      return row;
    }
  }
  return nullptr;
}

/// Names a whole launch mode where all of its rows are meant.
std::string rows_text(const Experiment& experiment, const std::vector<const Row*>& rows) {
  if (rows.size() == experiment.rows.size()) {
    return "All rows";
  }
  std::vector<std::string> names;
  for (const Row* row : rows) {
    const auto same_mode = [&](const Row& other) {
      return other.schedule.launch == row->schedule.launch;
    };
    const bool whole_mode = std::ranges::count_if(rows, [&](const Row* other) {
                              return same_mode(*other);
                            }) == std::ranges::count_if(experiment.rows, same_mode);
    names.push_back(whole_mode ? std::string(name_of(row->schedule.launch))
                               : schedule_text(row->schedule));
  }
  names.erase(std::ranges::unique(names).begin(), names.end());
  return fmt::format("{}", fmt::join(names, "; "));
}

TimelinePanel panel(const Row& row) {
  return {schedule_text(row.schedule) + (row.traced_iterations > 1
                                             ? ", " + counted(row.traced_iterations, "iteration")
                                             : std::string()),
          &*row.records, row.records->ops};
}

std::string assignment_text(const Row& row) {
  constexpr std::size_t most_listed = 64;
  if (row.stream_of_task.size() > most_listed) {
    return "The stream of each task is in results.csv.";
  }
  std::map<int, std::vector<std::size_t>> tasks;
  for (std::size_t task = 0; task < row.stream_of_task.size(); ++task) {
    tasks[row.stream_of_task[task]].push_back(task + 1);
  }
  std::string text =
      fmt::format("Tasks on {}, longest first to the least loaded:", streams_text(row.schedule));
  for (const auto& [stream, its_tasks] : tasks) {
    text += fmt::format(" ({})", fmt::join(its_tasks, ", "));
  }
  return text + '.';
}

void add_findings(Markdown& page, const Evaluation& evaluation) {
  const std::vector<Finding> findings = live_findings(evaluation);
  if (!findings.empty()) {
    page.paragraph(fmt::format("What held the traced run back ({}):",
                               schedule_text(evaluation.showcase(Launch::live)->schedule)));
    page.table(tabulate(findings, finding_fields()));
  }
}

}  // namespace

std::vector<std::string> row_notes(const Evaluation& evaluation) {
  const Experiment& experiment = *evaluation.experiment;
  std::map<std::string, std::vector<const Row*>> rows_of_note;
  for (const Row& row : experiment.rows) {
    const RowFigures& figures = evaluation.of(row);
    const bool imprecise = figures.time && row.schedule.launch != Launch::as_written &&
                           figures.time->precision() > experiment.plan.sampling.precision;
    for (const std::string& note :
         {row.reason, figures.note,
          std::string(imprecise ? "sampling ended before the precision was reached" : ""),
          std::string(row.nondeterministic ? "the output is not deterministic, even serially"
                                           : "")}) {
      rows_of_note[note].push_back(&row);
    }
  }
  rows_of_note.erase("");
  std::vector<std::string> notes;
  notes.reserve(rows_of_note.size());
  for (const auto& [note, rows] : rows_of_note) {
    notes.push_back(fmt::format("{}: {}.", rows_text(experiment, rows), note));
  }
  return notes;
}

void add_experiment(Markdown& page, const Run& run, const Evaluation& evaluation) {
  const Experiment& experiment = *evaluation.experiment;
  page.heading(2, experiment_title(experiment, run));
  const bool step = experiment.hotspot && experiment.hotspot->step;
  // A step's answer stands just above.
  if (!step || run.experiments.size() > 1) {
    const VerdictText verdict = verdict_text(evaluation, run.min_gain);
    page.paragraph(verdict.lead);
    page.bullets(verdict.conditions);
  }
  if (!experiment.any(Status::ok)) {
    return;
  }
  const auto number = 1 + (&experiment - run.experiments.data());
  const std::string picture_path = fmt::format("plots/timeline-{}.svg", number);
  if (step) {
    add_step(page, evaluation, picture_path);
  }
  if (experiment.hotspot) {
    add_hotspot(page, experiment);
  }
  page.table(results_table(run, {&evaluation, 1}));
  page.bullets(row_notes(evaluation));
  if (const Table gain = gain_table(evaluation); !gain.rows.empty()) {
    page.paragraph("Where the gain came from:");
    page.table(gain);
  }
  add_findings(page, evaluation);
  add_tail(page, evaluation, fmt::format("plots/tail-{}.svg", number));
  if (const Row* row = step ? nullptr : pictured_row(evaluation)) {
    const std::array panels{panel(*experiment.serial(row->schedule.launch)), panel(*row)};
    page.picture("Timeline, serial above several streams", picture_path, timeline_svg(panels));
    page.paragraph(assignment_text(*row) +
                   " A kernel's slowdown is its time there over its time in the serial run.");
    page.table(kernels_table(run, std::array{EvaluatedRow{&evaluation, row}}));
  }
}

}  // namespace tailwave
