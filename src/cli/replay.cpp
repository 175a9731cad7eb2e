#include <fcntl.h>
#include <fmt/format.h>

#include <cmath>
#include <memory>
#include <regex>

#include "base/clock.hpp"
#include "base/quantity.hpp"
#include "cli/command.hpp"
#include "formats/capture/capture_file.hpp"
#include "process/interruption.hpp"
#include "process/program.hpp"
#include "replay/capture_program.hpp"
#include "replay/replay_capture.hpp"
#include "replay/saved_capture.hpp"
#include "report/run/run_report.hpp"
#include "sweep/measure.hpp"

namespace tailwave {
namespace {

/// A wait on an event at fork and at join, and entering and leaving a stream's context, in PyTorch.
constexpr Ns python_switch_ns = 30'000;

struct ReplayOptions {
  CaptureSettings settings;
  std::string file;
  std::string save;
  bool multiply = false;
  std::string switch_cost;
  std::string timeout = "5min";
  PlanOptions plan;
  OutputOptions output;
};

Ns parse_ns(const std::string& time) { return std::llround(parse_seconds(time) * 1e9); }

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

/// What both forms of the command share.
class Measurement {
 public:
  Measurement(const ReplayOptions& options, const Invocation& invocation)
      : options_(&options),
        run_(begin_run(options.plan, invocation.command_line)),
        switch_ns_(options.switch_cost.empty() ? -1 : parse_ns(options.switch_cost)),
        timeout_ns_(parse_ns(options.timeout)),
        folder_(options.output) {}

  Ns deadline() const { return now_ns() + timeout_ns_; }

  int measure(const std::string& path, const Capture& capture, const Plan& plan) {
    run_.experiments = {
        {.workload = "replay",
         .arguments = {{Argument{capture.by_kernel ? "kernel" : "range", capture.pattern}}},
         .plan = plan}};
    const Ns usual_switch_ns = capture.python ? python_switch_ns : 0;
    replay_capture(capture,
                   {path, plan.tasks / static_cast<int>(capture.task_names.size()),
                    switch_ns_ >= 0 ? switch_ns_ : usual_switch_ns, deadline()},
                   run_);
    if (run_.experiments[0].hotspot) {
      folder_.publish(render_run(run_, options_->output.csv_style));
    }
    return run_failed(run_) ? exit_run_failure : exit_done;
  }

 private:
  const ReplayOptions* options_;
  Run run_;
  Ns switch_ns_;
  Ns timeout_ns_;
  OutputFolder folder_;
  Interruption interruption_;
};

int replay_program(const ReplayOptions& options, const Invocation& invocation) {
  check_hotspot(options.settings);
  check_program(invocation.after_dashes);
  const Plan plan = make_plan(options.plan, Plan().tasks);
  CaptureSettings settings = options.settings;
  settings.instances = options.multiply ? 1 : plan.tasks;
  if (!options.save.empty()) {
    check_save_path(options.save, options.output.force);
  }
  Measurement measurement(options, invocation);

  fmt::print(stderr, "tailwave: the program will be stopped once the hotspot is captured.\n");
  const OpenFile file = OpenFile::in_memory();
  if (!capture_program(invocation.after_dashes, settings, plan.tasks / settings.instances,
                       measurement.deadline(), file)) {
    return exit_run_failure;
  }
  const CaptureFile captured(file.shared_path());
  if (!options.save.empty()) {
    save_capture(captured, options.save);
  }
  return measurement.measure(file.shared_path(), captured.capture, plan);
}

int replay_file(const ReplayOptions& options, const Invocation& invocation) {
  const CaptureSettings& settings = options.settings;
  if (!invocation.after_dashes.empty() || !settings.range.empty() || !settings.kernel.empty() ||
      settings.skip >= 0 || !options.save.empty()) {
    throw InputError(fmt::format(
        "{} stands where a saved capture would, and that takes no program, --range, --kernel, "
        "--skip or --save. A program goes after --",
        options.file));
  }
  const CaptureFile captured = open_saved_capture(options.file);
  const auto instances = static_cast<int>(captured.capture.task_names.size());
  const Plan plan = make_plan(options.plan, options.multiply && captured.capture.copies == 1
                                                ? Plan().tasks
                                                : instances * captured.capture.copies);
  if (instances > 1 && (plan.tasks != instances || options.multiply)) {
    throw InputError(fmt::format("{} holds {} tasks. For another number, capture the program again",
                                 options.file, instances));
  }
  const OpenFile file(options.file, O_RDONLY);
  return Measurement(options, invocation).measure(file.shared_path(), captured.capture, plan);
}

}  // namespace

void add_replay(CLI::App& app, Invocation& invocation) {
  CLI::App& command = *app.add_subcommand(
      "replay", "Capture a hotspot of an unmodified program, and time it on K streams");
  const auto options = std::make_shared<ReplayOptions>();
  CaptureSettings& settings = options->settings;
  command
      .add_option("capture", options->file, "A capture that --save has kept, in place of a program")
      ->type_name("FILE");
  command
      .add_option("--range", settings.range,
                  "Each instance of this NVTX range is a task (* matches any text)")
      ->type_name("NAME");
  command
      .add_option("--kernel", settings.kernel, "Or: each launch of a kernel with such a name is")
      ->type_name("REGEX");
  command
      .add_option("--skip", settings.skip,
                  "Pass over this many instances, instead of finding the steady state")
      ->type_name("N")
      ->check(CLI::NonNegativeNumber.description(""));
  command.add_flag("--multiply", options->multiply,
                   "Capture one instance, and make all tasks copies of it");
  command.add_option("--save", options->save, "Keep the capture, which holds the program's data")
      ->type_name("FILE");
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
