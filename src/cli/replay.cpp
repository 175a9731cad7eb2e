#include <fmt/format.h>

#include <memory>
#include <regex>

#include "cli/capture_command.hpp"

namespace tailwave {
namespace {

struct ReplayOptions : CaptureOptions {
  bool multiply = false;
};

void check_hotspot(const CaptureSettings& settings) {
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

Plan make_plan(const PlanOptions& options, int default_tasks) {
  const std::vector<Plan> plans = make_plans(options, default_tasks);
  if (plans.size() != 1 || plans[0].iterations != 1 || plans[0].tasks > most_streams ||
      !plans[0].trace) {
    throw InputError(
        fmt::format("replay takes one value of --tasks (up to {}) and of --cache, and neither "
                    "--iterations nor --no-trace",
                    most_streams));
  }
  return plans[0];
}

int replay_program(const ReplayOptions& options, const Invocation& invocation) {
  check_hotspot(options.settings);
  const Plan plan = make_plan(options.plan, Plan().tasks);
  return CaptureCommand("replay", options, invocation)
      .measure_program(plan, options.multiply ? 1 : plan.tasks);
}

int replay_file(const ReplayOptions& options, const Invocation& invocation) {
  const CaptureFile captured = open_capture(options, invocation);
  const auto instances = static_cast<int>(captured.capture.task_names.size());
  const Plan plan = make_plan(options.plan, options.multiply && captured.capture.copies == 1
                                                ? Plan().tasks
                                                : instances * captured.capture.copies);
  if (instances > 1 && (plan.tasks != instances || options.multiply)) {
    throw InputError(fmt::format("{} holds {} tasks. For another number, capture the program again",
                                 options.file, instances));
  }
  return CaptureCommand("replay", options, invocation).measure_file(plan, captured);
}

}  // namespace

void add_replay(CLI::App& app, Invocation& invocation) {
  CLI::App& command = *app.add_subcommand(
      "replay", "Capture a hotspot of an unmodified program, and time it on K streams");
  const auto options = std::make_shared<ReplayOptions>();
  CaptureSettings& settings = options->settings;
  command
      .add_option("--range", settings.range,
                  "Each instance of this NVTX range is a task (* matches any text)")
      ->type_name("NAME");
  command
      .add_option("--kernel", settings.kernel, "Or: each launch of a kernel with such a name is")
      ->type_name("REGEX");
  command.add_flag("--multiply", options->multiply,
                   "Capture one instance, and make all tasks copies of it");
  add_plan_options(command, options->plan);
  for (const char* unused : {"--iterations", "--no-trace"}) {
    command.get_option(unused)->group("");
  }
  add_capture_options(command, *options);
  command.footer(
      "The program and its arguments follow --. It is stopped once the hotspot is captured.\n\n"
      "Examples:\n"
      "  tailwave replay --range sort --tasks 4 -o out -- ./app\n"
      "  tailwave replay --range 'branch*' --save branches.twc -- python model.py\n"
      "  tailwave replay branches.twc --streams 2,4\n"
      "  tailwave replay --range request --multiply --tasks 4 -- ./server");
  command.callback([options, &invocation] {
    invocation.exit_status =
        (options->file.empty() ? replay_program : replay_file)(*options, invocation);
  });
}

}  // namespace tailwave
