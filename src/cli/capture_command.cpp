#include "cli/capture_command.hpp"

#include <fcntl.h>
#include <fmt/format.h>

#include <cmath>

#include "base/clock.hpp"
#include "base/quantity.hpp"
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

Ns parse_ns(const std::string& time) { return std::llround(parse_seconds(time) * 1e9); }

/// Before the output folder is made.
const OutputOptions& checked_output(const CaptureOptions& options, const Invocation& invocation) {
  if (options.file.empty()) {
    check_program(invocation.after_dashes);
  }
  if (!options.save.empty()) {
    check_save_path(options.save, options.output.force);
  }
  return options.output;
}

}  // namespace

void add_capture_options(CLI::App& command, CaptureOptions& options) {
  command
      .add_option("capture", options.file, "A capture that --save has kept, in place of a program")
      ->type_name("FILE");
  command
      .add_option("--skip", options.settings.skip,
                  "Pass over this many instances, instead of finding the steady state")
      ->type_name("N")
      ->check(CLI::NonNegativeNumber.description(""));
  command.add_option("--save", options.save, "Keep the capture, which holds the program's data")
      ->type_name("FILE");
  command
      .add_option("--switch-cost", options.switch_cost,
                  "The host's cost to change stream (default: 30us in Python, else 0)")
      ->type_name("TIME");
  command.add_option("--timeout", options.timeout, "End a program or replay that takes longer")
      ->type_name("TIME")
      ->capture_default_str();
  add_output_options(command, options.output);
}

CaptureFile open_capture(const CaptureOptions& options, const Invocation& invocation) {
  const CaptureSettings& settings = options.settings;
  if (!invocation.after_dashes.empty() || !settings.range.empty() || !settings.kernel.empty() ||
      settings.skip >= 0 || !options.save.empty()) {
    throw InputError(fmt::format(
        "{} stands where a saved capture would, and that takes no program, --range, --kernel, "
        "--skip or --save. A program goes after --",
        options.file));
  }
  return open_saved_capture(options.file);
}

CaptureCommand::CaptureCommand(std::string name, const CaptureOptions& options,
                               const Invocation& invocation)
    : name_(std::move(name)),
      options_(&options),
      invocation_(&invocation),
      run_(begin_run(options.plan, invocation.command_line)),
      switch_ns_(options.switch_cost.empty() ? -1 : parse_ns(options.switch_cost)),
      timeout_ns_(parse_ns(options.timeout)),
      folder_(checked_output(options, invocation)) {}

int CaptureCommand::measure_program(const Plan& plan, int instances) {
  CaptureSettings settings = options_->settings;
  settings.instances = instances;
  fmt::print(stderr, "tailwave: the program will be stopped once {} is captured.\n",
             name_ == "plan" ? "a step" : "the hotspot");
  const OpenFile file = OpenFile::in_memory();
  if (!capture_program(invocation_->after_dashes, settings, plan.tasks / instances,
                       now_ns() + timeout_ns_, file)) {
    return exit_run_failure;
  }
  const CaptureFile captured(file.shared_path());
  if (!options_->save.empty()) {
    save_capture(captured, options_->save);
  }
  return measure(file.shared_path(), captured.capture, plan);
}

int CaptureCommand::measure_file(const Plan& plan, const CaptureFile& captured) {
  const OpenFile file(options_->file, O_RDONLY);
  return measure(file.shared_path(), captured.capture, plan);
}

int CaptureCommand::measure(const std::string& path, const Capture& capture, const Plan& plan) {
  Experiment& experiment =
      run_.experiments.emplace_back(Experiment{.workload = name_, .plan = plan});
  if (!capture.pattern.empty()) {
    experiment.arguments = {{Argument{capture.by_kernel ? "kernel" : "range", capture.pattern}}};
  }
  const Ns usual_switch_ns = capture.python ? python_switch_ns : 0;
  replay_capture(
      capture,
      {path, std::max(plan.tasks / static_cast<int>(capture.task_names.size()), 1),
       switch_ns_ >= 0 ? switch_ns_ : usual_switch_ns, now_ns() + timeout_ns_, name_ == "plan"},
      run_);
  if (run_.experiments[0].hotspot) {
    folder_.publish(render_run(run_, options_->output.csv_style));
  }
  return run_failed(run_) ? exit_run_failure : exit_done;
}

}  // namespace tailwave
