#include <boost/algorithm/string/join.hpp>

#include "cli/command.hpp"

namespace tailwave {

CLI::Option* add_list_option(CLI::App& command, const std::string& name,
                             std::vector<std::string>& lists, const std::string& help) {
  // One value each time it is typed, so that it never swallows a workload's name.
  return command.add_option(name, lists, help)
      ->allow_extra_args(false)
      ->type_name("LIST")
      ->default_str(boost::join(lists, ","));
}

void add_output_options(CLI::App& command, OutputOptions& options) {
  command.add_option("-o,--output", options.folder, "Output folder (default: a new, dated one)")
      ->type_name("DIR");
  command.add_flag("--force", options.force, "Replace tailwave's own files in that folder");
  const auto& styles = enum_names<CsvStyle>;
  const auto choose = [&](const std::string& name) {
    options.csv_style = static_cast<CsvStyle>(std::ranges::find(styles, name) - styles.begin());
  };
  command
      .add_option_function<std::string>(
          "--csv-style", choose,
          "plain, excel (byte-order mark), excel-semicolon (also ';' and a decimal comma)")
      ->type_name("STYLE")
      ->check(
          CLI::IsMember(std::vector<std::string>(styles.begin(), styles.end())).description(""));
}

void add_label_option(CLI::App& command, std::string& label) {
  command.add_option("--label", label, "A name for this run, such as a commit");
}

void add_estimate_option(CLI::App& command, int& streams) {
  command.add_option("--streams", streams, "Estimate the speed-up on this many streams")
      ->type_name("K")
      ->check(CLI::Range(2, most_streams).description(""))
      ->capture_default_str();
}

void add_sampling_options(CLI::App& command, PlanOptions& options) {
  command.add_option("--precision", options.precision, "Sample until each median is this precise")
      ->type_name("PERCENT")
      ->capture_default_str();
  command.add_option("--max-time", options.max_time, "... or this long, for each experiment")
      ->type_name("TIME")
      ->capture_default_str();
  add_label_option(command, options.label);
}

void add_min_gain_option(CLI::App& command, PlanOptions& options) {
  command.add_option("--min-gain", options.min_gain, "The gain that makes a change worth it")
      ->type_name("PERCENT")
      ->capture_default_str();
}

void add_plan_options(CLI::App& command, PlanOptions& options) {
  add_list_option(command, "--tasks", options.tasks, "Independent tasks (default: 4)");
  add_list_option(command, "--streams", options.streams,
                  "1 to 128 (default: 1, 2, 4 ... up to the tasks). Serial is always measured");
  add_list_option(command, "--launch", options.launches, "Launch modes");
  add_list_option(command, "--order", options.orders, "depth, breadth");
  add_list_option(command, "--priority", options.priorities,
                  "From the first stream to the last: equal (always measured), falling, rising");
  command.add_flag("--remedy", options.remedy,
                   "Also measure one batched launch, and programmatic dependent launch");
  add_list_option(command, "--cache", options.caches, "L2 before each sample: warm, flushed");
  add_list_option(command, "--iterations", options.iterations,
                  "Run the tasks this often back to back, as a program's loop does");
  add_min_gain_option(command, options);
  command.add_flag("--no-trace", options.no_trace, "Take times only, and no CUPTI records");
  add_sampling_options(command, options);
}

}  // namespace tailwave
