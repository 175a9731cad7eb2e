#include "formats/run/run_json.hpp"

#include "fuzz/support.hpp"
#include "report/compare/comparison_report.hpp"
#include "report/history/history_report.hpp"
#include "report/run/run_report.hpp"

/// All that `report` and `compare` do with a run.
void tailwave::fuzz::try_input(std::string_view bytes) {
  const Run run = parse_run(bytes);
  const std::string text = to_json(run);
  expect(to_json(parse_run(text)) == text, "a run changes when it is stored again");
  if (!run.experiments.empty() || !run.costs.empty()) {
    check_report(render_run(run, CsvStyle::excel), bytes);
  }
  check_report(render_history(
                   {history_entry(run, CsvStyle::excel), history_entry(run, CsvStyle::excel)}, {}),
               bytes);
  const std::vector<Run> runs = {run, run};
  const std::span<const Run> fresh(&run, 1);
  const Comparison comparison = compare_runs(runs, fresh, {});
  expect(std::ranges::count(comparison.rows, Judgement::slower, &ComparedRow::judgement) == 0,
         "a run is slower than itself");
  check_report(render_comparison(comparison, {}, {runs, fresh}, CsvStyle::excel), bytes);
}
