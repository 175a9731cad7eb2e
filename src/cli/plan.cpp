#include <algorithm>
#include <memory>

#include "cli/capture_command.hpp"

namespace tailwave {
namespace {

Plan make_plan(const PlanOptions& options) {
  const std::vector<Plan> plans = make_plans(options, 1);
  if (plans.size() != 1 || std::ranges::all_of(plans[0].schedules, &Schedule::serial)) {
    throw InputError("plan takes one value of --cache, and at least one of --streams above 1");
  }
  return plans[0];
}

int plan_step(const CaptureOptions& options, const Invocation& invocation) {
  const Plan plan = make_plan(options.plan);
  if (!options.file.empty()) {
    const CaptureFile captured = open_capture(options, invocation);
    return CaptureCommand("plan", options, invocation).measure_file(plan, captured);
  }
  if (options.settings.skip >= 0 && options.settings.range.empty()) {
    throw InputError("--skip counts the instances of a range, so it needs --range");
  }
  return CaptureCommand("plan", options, invocation).measure_program(plan, 1);
}

}  // namespace

void add_plan(CLI::App& app, Invocation& invocation) {
  CLI::App& command = *app.add_subcommand(
      "plan", "Find which lines of a program to fork onto streams, and what that gains");
  const auto options = std::make_shared<CaptureOptions>();
  PlanOptions& plan = options->plan;
  plan.streams = {"2,4,8"};
  plan.launches = {"live,graph"};
  command
      .add_option("--range", options->settings.range,
                  "A step is one instance of this NVTX range (default: a pass of the main loop)")
      ->type_name("NAME");
  add_list_option(command, "--streams", plan.streams, "Find the best schedule on so many streams");
  add_list_option(command, "--cache", plan.caches, "L2 before each sample: warm or flushed");
  add_min_gain_option(command, plan);
  add_sampling_options(command, plan);
  add_capture_options(command, *options);
  command.footer(
      "The program and its arguments follow --. It is stopped once a step is captured.\n\n"
      "Examples:\n"
      "  tailwave plan -- python infer.py\n"
      "  tailwave plan --range decode --save decode.twc -- ./server\n"
      "  tailwave plan decode.twc");
  command.callback(
      [options, &invocation] { invocation.exit_status = plan_step(*options, invocation); });
}

}  // namespace tailwave
