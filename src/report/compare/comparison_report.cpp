#include "report/compare/comparison_report.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "base/units.hpp"
#include "report/compare/comparison_tables.hpp"
#include "report/render/markdown.hpp"
#include "report/render/terminal.hpp"

namespace tailwave {
namespace {

constexpr std::size_t most_shown = 15;

std::string headline(const Comparison& comparison) {
  constexpr auto words = std::to_array({"No regression.", "Regression.", "Could not judge."});
  return words.at(static_cast<std::size_t>(comparison.result));
}

std::string summary(const Comparison& comparison, const Tolerance& tolerance) {
  std::vector<std::string> counts;
  for (std::size_t i = 0; i < enum_names<Judgement>.size(); ++i) {
    if (const auto count = comparison.count(static_cast<Judgement>(i)); count > 0) {
      counts.push_back(fmt::format("{} {}", count, enum_names<Judgement>.at(i)));
    }
  }
  std::string text =
      fmt::format("{} at a threshold of {:g}%{}{}.", counted(std::ssize(comparison.rows), "row"),
                  tolerance.threshold * 100, counts.empty() ? "" : ": ", fmt::join(counts, ", "));
  if (const auto lost = std::ranges::count_if(comparison.rows, &ComparedRow::lost_overlap);
      lost > 0) {
    text += fmt::format(" Lost overlap is the cause in {}.", counted(lost, "row"));
  }
  if (comparison.result == GateResult::undecided &&
      std::ranges::any_of(comparison.rows, &ComparedRow::suspect)) {
    text +=
        " A trace takes far longer for the same kernels, which a busy host or longer pauses may "
        "explain. Compare several runs on each side, or only the work that matters (--range).";
  } else if (comparison.result == GateResult::undecided) {
    text += fmt::format(
        " {} of the rows are inconclusive, and --max-inconclusive allows {:g}%. Use a quieter "
        "machine, or several runs on each side (run --repeat 5).",
        format_share(comparison.inconclusive_share), tolerance.max_inconclusive * 100);
  }
  return text;
}

/// The gravest first, and among those the largest change.
std::vector<ComparedRow> notable_rows(const Comparison& comparison) {
  std::vector<ComparedRow> rows = comparison.rows;
  std::erase_if(rows, [](const ComparedRow& row) { return row.judgement == Judgement::same; });
  std::ranges::stable_sort(rows, {}, [](const ComparedRow& row) {
    return std::pair(row.judgement, row.ratio ? -std::abs(std::log(row.ratio->value)) : 0);
  });
  return rows;
}

void describe_side(const char* side, std::span<const Run> runs, std::vector<std::string>& notes) {
  const Run& last = *std::ranges::max_element(runs, {}, &Run::date);
  const std::string& gpu = last.environment.device.name;
  notes.push_back(fmt::format("{}: {}{}, {}{}.", side,
                              runs.size() > 1 ? fmt::format("{} runs, the last ", runs.size()) : "",
                              last.label.empty() ? last.id : last.label, last.date.substr(0, 10),
                              gpu.empty() ? "" : ", on " + gpu));
}

std::vector<std::string> all_notes(const Comparison& comparison, const ComparisonOrigin& origin) {
  std::vector<std::string> notes;
  describe_side("Base", origin.base, notes);
  describe_side("New", origin.fresh, notes);
  for (const std::string& change : comparison.changes) {
    notes.push_back(fmt::format("T{}.", change.substr(1)));
  }
  notes.insert(notes.end(), origin.notes.begin(), origin.notes.end());
  return notes;
}

}  // namespace

Report render_comparison(const Comparison& comparison, const Tolerance& tolerance,
                         const ComparisonOrigin& origin, CsvStyle style) {
  const std::string verdict = summary(comparison, tolerance);
  std::vector<ComparedRow> notable = notable_rows(comparison);
  std::vector<std::string> notes = all_notes(comparison, origin);
  if (notable.size() > most_shown) {
    notes.insert(notes.begin(),
                 fmt::format("comparison.csv has {} like these.",
                             counted(std::ssize(notable) - std::int64_t{most_shown}, "more row")));
    notable.resize(most_shown);
  }
  const Table table = comparison_table(notable);

  Markdown page;
  page.paragraph(headline(comparison), verdict);
  page.table(table);
  page.bullets(notes);
  page.code(origin.command);

  std::string terminal = wrapped(headline(comparison) + ' ' + verdict) + '\n';
  terminal += notable.empty() ? "" : to_terminal(table) + '\n';
  for (const std::string& note : notes) {
    terminal += wrapped(note);
  }
  return {.terminal = terminal,
          .files = {{"comparison.csv", to_csv(comparison_table(comparison.rows), style)},
                    {"junit.xml", to_junit(comparison, verdict)},
                    {"report.md", page.text()}}};
}

}  // namespace tailwave
