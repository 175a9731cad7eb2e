#include "report/costs/costs_report.hpp"

#include <fmt/format.h>

#include "analysis/verdict/verdict.hpp"
#include "formats/run/run_json.hpp"
#include "report/common/run_origin.hpp"
#include "report/costs/question.hpp"
#include "report/render/markdown.hpp"
#include "report/render/terminal.hpp"

namespace tailwave {
namespace {

Table costs_table(const Run& run) {
  using enum Style;
  return tabulate<Cost>(
      run.costs,
      {{"probe", "", text, &Cost::probe},
       {"measure", "", text, &Cost::measure},
       {"params", "", text, [](const Cost& row) { return row.params.joined(); }},
       {"value", "", number, &Cost::value},
       {"unit", "", text, &Cost::unit},
       {"ci_low", "", number, &Cost::low},
       {"ci_high", "", number, &Cost::high},
       {"samples", "", number,
        [](const Cost& row) { return row.samples.empty() ? Cell() : Cell(row.samples.size()); }},
       {"status", "", text, [](const Cost& row) { return row.value ? "ok" : row.reason; }},
       {"run_id", "", text, [&](const Cost&) { return run.id; }},
       {"gpu", "", text, [&](const Cost&) { return run.environment.device.name; }}});
}

std::string answer(const Question& question, const ProbeRows& rows) {
  for (const Cost* row : rows.select(measure::foreign_share)) {
    if (*row->value > tolerated_foreign_share) {
      return fmt::format("No answer: other processes took {} of the GPU's time.",
                         format_share(*row->value));
    }
  }
  try {
    return question.answer(rows);
  } catch (const Unmeasured& why) {
    return fmt::format("Not measured: {}.", why.what());
  }
}

void add_topic(const Topic& topic, const ProbeRows& rows, Markdown& page, Report& report) {
  page.heading(2, topic.probe);
  report.terminal += fmt::format("\n{}\n", topic.probe);
  int plots = 0;
  for (const Question& question : topic.questions) {
    const std::string sentence = answer(question, rows);
    page.paragraph(question.text, sentence);
    report.terminal += wrapped(question.text, 2) + wrapped(sentence, 4);
    if (const Chart chart = question.plot ? to_chart(*question.plot, rows) : Chart();
        !chart.series.empty()) {
      page.picture(chart.title, fmt::format("plots/{}-{}.svg", topic.probe, ++plots),
                   to_svg(chart));
    }
  }
  page.paragraph(fmt::format("Method: {}", topic.method));
}

}  // namespace

Report render_costs(const Run& run, CsvStyle style) {
  Report report{
      .terminal = wrapped(origin_sentence(run)),
      .files = {{"run.json", to_json(run)}, {"costs.csv", to_csv(costs_table(run), style)}}};
  Markdown page;
  page.heading(1, "What do streams, events, launches, graphs and copies cost?");
  if (!run.stopped.empty()) {
    page.paragraph(stopped_text(run));
  }
  page.paragraph(
      origin_sentence(run) +
      " Times are medians. costs.csv has every figure with its 95% interval, under the "
      "names in the plots. Faster and slower mean that the whole interval is 5% or more away.");
  for (const Topic& topic : {streams_topic(), events_topic(), launch_topic(), graphs_topic(),
                             copies_topic(), scheduling_topic(), concurrency_topic()}) {
    if (const ProbeRows rows(run.costs, topic.probe); !rows.empty()) {
      add_topic(topic, rows, page, report);
    }
  }
  if (!run.stopped.empty()) {
    report.terminal += '\n' + wrapped(stopped_text(run));
  }
  add_origin(page, run);
  return std::move(page).finish(std::move(report));
}

}  // namespace tailwave
