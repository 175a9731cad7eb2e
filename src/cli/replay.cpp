#include <fmt/format.h>

#include <cmath>
#include <memory>
#include <regex>

#include "base/quantity.hpp"
#include "cli/command.hpp"
#include "cli/replay_program.hpp"
#include "process/interruption.hpp"
#include "process/program.hpp"
#include "report/run/run_report.hpp"
#include "sweep/measure.hpp"

namespace tailwave {
namespace {

struct ReplayOptions {
  ReplaySettings settings;
  bool multiply = false;
  std::string switch_cost;
  std::string timeout = "5min";
  PlanOptions plan;
  OutputOptions output;
};

void check_hotspot(const ReplaySettings& settings) {
  if (settings.range.empty() == settings.kernel.empty()) {
    throw InputError("say what to capture, with either --range NAME or --kernel REGEX");
  }
  try {
    std::ignore = std::regex(settings.kernel);
  } catch (const std::regex_error& error) {
    throw InputError(fmt::format("--kernel '{}' is not a regular expression: {}", settings.kernel,
                                 error.what()));
  }
}

Experiment plan_experiment(const ReplayOptions& options) {
  const std::vector<Plan> plans = make_plans(options.plan, Plan().tasks);
  if (plans.size() != 1 || plans[0].iterations != 1 || plans[0].tasks > most_streams ||
      !plans[0].trace) {
    throw InputError(
        fmt::format("replay takes one value of --tasks (up to {}) and of --cache, and neither "
                    "--iterations nor --no-trace",
                    most_streams));
  }
  const ReplaySettings& settings = options.settings;
  return {.workload = "replay",
          .arguments = {{settings.range.empty() ? Argument{"kernel", settings.kernel}
                                                : Argument{"range", settings.range}}},
          .plan = plans[0]};
}

int replay_command(const ReplayOptions& options, const Invocation& invocation) {
  check_hotspot(options.settings);
  check_program(invocation.after_dashes);
  Run run = begin_run(options.plan, invocation.command_line);
  run.experiments = {plan_experiment(options)};
  ReplaySettings settings = options.settings;
  settings.instances = options.multiply ? 1 : run.experiments[0].plan.tasks;
  settings.switch_ns =
      options.switch_cost.empty() ? -1 : std::llround(parse_seconds(options.switch_cost) * 1e9);
  const Ns timeout_ns = std::llround(parse_seconds(options.timeout) * 1e9);
  OutputFolder folder(options.output);

  fmt::print(stderr,
             "tailwave: the program will be stopped once the hotspot is measured, so that no "
             "replay can reach its results.\n");
  const Interruption interruption;
  replay_program(invocation.after_dashes, settings, timeout_ns, run);
  if (run.experiments[0].hotspot) {
    folder.publish(render_run(run, options.output.csv_style));
  }
  return run_failed(run) ? exit_run_failure : exit_done;
}

}  // namespace

void add_replay(CLI::App& app, Invocation& invocation) {
  CLI::App& command = *app.add_subcommand(
      "replay", "Capture a hotspot of an unmodified program, and time it on K streams");
  const auto options = std::make_shared<ReplayOptions>();
  ReplaySettings& settings = options->settings;
  command
      .add_option("--range", settings.range,
                  "Each instance of this NVTX range is a task (* matches any text)")
      ->type_name("NAME");
  command
      .add_option("--kernel", settings.kernel, "Or: each launch of a kernel with such a name is")
      ->type_name("REGEX");
  command
      .add_option("--skip", settings.skip, "Pass over this many instances first, such as warm-up")
      ->type_name("N")
      ->check(CLI::NonNegativeNumber.description(""));
  command.add_flag("--multiply", options->multiply,
                   "Capture one instance, and make all tasks copies of it");
  add_plan_options(command, options->plan);
  for (const char* unused : {"--iterations", "--no-trace"}) {
    command.get_option(unused)->group("");
  }
  command
      .add_option("--switch-cost", options->switch_cost,
                  "The host's cost to change stream (default: 30us in Python, else 0)")
      ->type_name("TIME");
  command.add_option("--timeout", options->timeout, "End a program or replay that takes longer")
      ->type_name("TIME")
      ->capture_default_str();
  add_output_options(command, options->output);
  command.footer(
      "The program and its arguments follow --. It is stopped once the hotspot is measured.\n\n"
      "Examples:\n"
      "  tailwave replay --range sort --tasks 4 -o out -- ./app\n"
      "  tailwave replay --range 'branch*' --skip 8 -- python model.py\n"
      "  tailwave replay --range request --multiply --tasks 4 -- ./server");
  command.callback(
      [options, &invocation] { invocation.exit_status = replay_command(*options, invocation); });
}

}  // namespace tailwave
