#include <memory>

#include "cli/command.hpp"
#include "report/render/markdown.hpp"
#include "report/render/terminal.hpp"
#include "report/run/run_report.hpp"
#include "store/stored_runs.hpp"

namespace tailwave {
namespace {

Report render_one(const Loaded<Run>& loaded, CsvStyle style) {
  const Run& run = loaded.runs.at(0);
  if (run.experiments.empty() && run.costs.empty()) {
    return render_history({history_entry(run, style)}, loaded.notes);
  }
  Report report = render_run(run, style);
  // A run's own report says whether it is incomplete.
  const std::vector<std::string>& notes = loaded.shard_notes;
  if (!notes.empty()) {
    Markdown page;
    page.heading(2, "Shards");
    page.bullets(notes);
    report.files.back().content += '\n' + page.text();
  }
  for (const std::string& note : notes) {
    report.terminal += '\n' + wrapped(note);
  }
  return report;
}

Report render_all(const std::vector<std::filesystem::path>& files, CsvStyle style) {
  // Only their contents tell one run's shards from many runs.
  if (files.size() > 1) {
    Loaded<HistoryEntry> history = load_history(files, style);
    if (history.runs.size() > 1) {
      return render_history(std::move(history.runs), history.notes);
    }
  }
  return render_one(load_runs(files), style);
}

}  // namespace

void add_report(CLI::App& app, Invocation& /*invocation*/) {
  struct Options {
    std::vector<std::string> runs;
    OutputOptions output;
  };
  CLI::App& command = *app.add_subcommand(
      "report", "Render a stored run again, merge its shards, or draw the history of many");
  const auto options = std::make_shared<Options>();
  command.add_option("runs", options->runs, "Runs' folders or run.json files, or folders of runs")
      ->type_name("RUN")
      ->required();
  add_output_options(command, options->output);
  command.footer(
      "Examples:\n"
      "  tailwave report out -o again --csv-style excel\n"
      "  tailwave report shards/ -o merged\n"
      "  tailwave report nightly/ -o history");
  command.callback([options] {
    const auto files = find_runs(options->runs);
    OutputFolder folder(options->output, files);
    folder.publish(render_all(files, options->output.csv_style));
  });
}

}  // namespace tailwave
