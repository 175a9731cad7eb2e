#include "report/run/run_report.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "formats/perfetto/perfetto.hpp"
#include "formats/run/run_json.hpp"
#include "report/common/run_origin.hpp"
#include "report/costs/costs_report.hpp"
#include "report/render/terminal.hpp"
#include "report/run/experiment_section.hpp"
#include "report/run/run_tables.hpp"
#include "report/run/step_section.hpp"
#include "report/run/step_text.hpp"
#include "report/run/sweep_charts.hpp"
#include "report/run/verdict_text.hpp"

namespace tailwave {
namespace {

/// With more experiments than this, a table stands in for the verdicts in words.
constexpr std::size_t most_in_words = 6;

std::string example_pointer(const Run& run) {
  const std::optional<Hotspot>& hotspot = run.experiments.at(0).hotspot;
  return fmt::format(
      "To copy: {}, with fork and join. An installed tailwave has it under share/tailwave/.",
      hotspot && hotspot->findings && hotspot->findings->python
          ? "examples/four_branches.py runs four branches of a PyTorch model on streams in a graph"
          : "examples/four_streams.cu sorts four arrays with CUB on four streams");
}

constexpr std::string_view summary_key =
    "Gain is the verdict's speed-up over the serial program, by wall clock. Live and Gated are the "
    "most that streams alone give: as a program launches them, and once everything is queued.";

bool advises_streams(const Evaluation& evaluation) {
  return evaluation.planned == nullptr && (evaluation.verdict.advice == Advice::streams ||
                                           evaluation.verdict.advice == Advice::streams_graph);
}

std::string terminal_text(const Run& run, const std::vector<Evaluation>& evaluations) {
  std::string text = wrapped(origin_sentence(run));
  const bool brief = evaluations.size() > most_in_words;
  if (brief) {
    text += '\n' + to_terminal(verdicts_table(run, evaluations)) + '\n' + wrapped(summary_key);
  }
  for (const Evaluation& evaluation : evaluations) {
    if (brief && evaluation.verdict.advice != Advice::none) {
      continue;
    }
    const VerdictText verdict = verdict_text(evaluation, run.min_gain);
    text +=
        '\n' + wrapped(experiment_title(*evaluation.experiment, run)) + wrapped(verdict.lead, 2);
    for (const std::string& condition : verdict.conditions) {
      text += wrapped(condition, 4).replace(2, 1, "-");
    }
    if (evaluation.planned != nullptr) {
      const StepPlan& step = *evaluation.experiment->hotspot->step;
      text += '\n' + wrapped(loop_text(*evaluation.experiment), 2);
      text += step.changes.empty() ? "" : '\n' + to_terminal(changes_table(step));
    }
    if (evaluation.experiment->any(Status::ok)) {
      text += '\n' + to_terminal(results_table(run, {&evaluation, 1}));
      for (const auto& notes :
           {row_notes(evaluation), evaluation.experiment->hotspot.value_or(Hotspot()).notes}) {
        for (const std::string& note : notes) {
          text += wrapped(note, 2);
        }
      }
    }
  }
  if (std::ranges::any_of(evaluations, advises_streams)) {
    text += '\n' + wrapped(example_pointer(run));
  }
  return run.stopped.empty() ? text : text + '\n' + wrapped(stopped_text(run));
}

std::string perfetto_timeline(const Run& run, const std::vector<Evaluation>& evaluations) {
  std::vector<NamedTrace> traces;
  for (const Evaluation& evaluation : evaluations) {
    for (const Row& row : evaluation.experiment->rows) {
      if (row.records &&
          (row.schedule.streams == 1 || &row == evaluation.showcase(row.schedule.launch))) {
        traces.push_back({fmt::format("{}: {}", experiment_title(*evaluation.experiment, run),
                                      schedule_text(row.schedule)),
                          &*row.records});
      }
    }
  }
  return to_perfetto(traces);
}

void add_verdicts(Markdown& page, const Run& run, const std::vector<Evaluation>& evaluations) {
  page.heading(1, "Will it run faster on several streams?");
  if (!run.stopped.empty()) {
    page.paragraph(stopped_text(run));
  }
  if (evaluations.size() > most_in_words) {
    page.table(verdicts_table(run, evaluations));
    page.paragraph(summary_key);
  } else {
    for (const Evaluation& evaluation : evaluations) {
      const VerdictText verdict = verdict_text(evaluation, run.min_gain);
      page.paragraph(experiment_title(*evaluation.experiment, run) + '.', verdict.lead);
      page.bullets(verdict.conditions);
    }
  }
  if (std::ranges::any_of(evaluations, advises_streams)) {
    page.paragraph(example_pointer(run));
  }
  page.paragraph(
      origin_sentence(run) +
      " Times are medians of one iteration with tracing off, and ranges are 95% intervals. "
      "Overlap, peak and the gain split come from CUPTI records of further runs; \"Tracing added\" "
      "says how much longer those took. Open timeline.json in Perfetto to explore them.");
}

}  // namespace

Report render_run(const Run& run, CsvStyle style) {
  if (!run.costs.empty()) {
    return render_costs(run, style);
  }
  const std::vector<Evaluation> evaluations = evaluate(run);
  Report report{.terminal = terminal_text(run, evaluations),
                .files = {{"run.json", to_json(run)},
                          {"results.csv", to_csv(results_table(run, evaluations), style)},
                          {"verdicts.csv", to_csv(verdicts_table(run, evaluations), style)},
                          {"kernels.csv", to_csv(kernels_table(run, all_rows(evaluations)), style)},
                          {"timeline.json", perfetto_timeline(run, evaluations)}}};
  if (!evaluations.empty() && evaluations[0].planned != nullptr) {
    const StepPlan& step = *run.experiments[0].hotspot->step;
    report.files.push_back({"changes.csv", to_csv(changes_table(step), style)});
    report.files.push_back({"schedule.csv", to_csv(schedule_table(step), style)});
  }
  Markdown page;
  add_verdicts(page, run, evaluations);
  for (const Chart& chart : sweep_charts(run, evaluations)) {
    if (page.pictures() == 0) {
      page.heading(2, "Speed-up across the sweep");
    }
    page.picture(fmt::format("Speed-up against {} for {}", chart.x.label, chart.title),
                 fmt::format("plots/speedup-{}.svg", page.pictures() + 1), to_svg(chart));
  }
  for (const Evaluation& evaluation : evaluations) {
    add_experiment(page, run, evaluation);
  }
  add_origin(page, run);
  return std::move(page).finish(std::move(report));
}

}  // namespace tailwave
