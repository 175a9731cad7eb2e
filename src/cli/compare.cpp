#include <future>
#include <memory>

#include "base/quantity.hpp"
#include "cli/command.hpp"
#include "report/compare/comparison_report.hpp"
#include "store/stored_runs.hpp"

namespace tailwave {
namespace {

struct CompareOptions {
  std::string base;
  std::string fresh;
  std::string threshold = "2%";
  std::string max_inconclusive = "20%";
  bool across_gpus = false;
  OutputOptions output;
};

/// In `compare nightly nightly/today`, today's run is no part of its own baseline.
std::vector<std::filesystem::path> without(const std::vector<std::filesystem::path>& files,
                                           const std::vector<std::filesystem::path>& others) {
  std::vector<std::filesystem::path> rest = files;
  std::erase_if(rest, [&](const std::filesystem::path& file) {
    std::error_code ignored;
    return std::ranges::any_of(others,
                               [&](auto& other) { return equivalent(file, other, ignored); });
  });
  return rest.empty() ? files : rest;
}

int compare_command(const CompareOptions& options, const std::string& command_line) {
  const Tolerance tolerance{
      parse_option("--threshold", options.threshold, parse_percentage, 0, 10, "from 0% to 1000%"),
      parse_option("--max-inconclusive", options.max_inconclusive, parse_percentage, 0, 1,
                   "from 0% to 100%"),
      options.across_gpus};
  const auto new_files = find_runs({options.fresh});
  const auto base_files = without(find_runs({options.base}), new_files);
  std::vector<std::filesystem::path> inputs = base_files;
  inputs.insert(inputs.end(), new_files.begin(), new_files.end());
  OutputFolder folder(options.output, std::move(inputs));
  std::future<Loaded<Run>> loading = std::async(std::launch::async, load_runs, new_files);
  const Loaded<Run> base = load_runs(base_files);
  const Loaded<Run> fresh = loading.get();

  const Comparison comparison = compare_runs(base.runs, fresh.runs, tolerance);
  ComparisonOrigin origin{base.runs, fresh.runs, base.notes, command_line};
  origin.notes.insert(origin.notes.end(), fresh.notes.begin(), fresh.notes.end());
  folder.publish(render_comparison(comparison, tolerance, origin, options.output.csv_style));
  constexpr auto statuses = std::to_array({exit_done, exit_regression, exit_undecided});
  return statuses.at(static_cast<std::size_t>(comparison.result));
}

}  // namespace

void add_compare(CLI::App& app, Invocation& invocation) {
  CLI::App& command = *app.add_subcommand("compare", "Fail if a run is slower than its baseline");
  const auto options = std::make_shared<CompareOptions>();
  command.add_option("base", options->base, "A run's folder or run.json, or a folder of runs")
      ->type_name("BASE")
      ->required();
  command.add_option("new", options->fresh, "The same, to be judged")->type_name("NEW")->required();
  command.add_option("--threshold", options->threshold, "The slowdown that is tolerated")
      ->type_name("PERCENT")
      ->capture_default_str();
  command
      .add_option("--max-inconclusive", options->max_inconclusive,
                  "The share of rows that may be too noisy to judge")
      ->type_name("PERCENT")
      ->capture_default_str();
  command.add_flag("--across-gpus", options->across_gpus, "Allow different GPU models");
  add_output_options(command, options->output);
  command.footer(
      "Exit status: 0 no regression, 1 a row is slower, missing or wrong, 2 bad input,\n"
      "4 too many rows are inconclusive.\n\n"
      "Example:\n"
      "  tailwave run sort --repeat 5 -o base\n"
      "  tailwave run sort -o new && tailwave compare base new -o gate");
  command.callback([options, &invocation] {
    invocation.exit_status = compare_command(*options, invocation.command_line);
  });
}

}  // namespace tailwave
