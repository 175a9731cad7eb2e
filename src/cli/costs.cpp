#include <fmt/ranges.h>

#include <algorithm>
#include <memory>

#include "base/cuda_settings.hpp"
#include "cli/command.hpp"
#include "costs/measure_costs.hpp"
#include "process/interruption.hpp"
#include "report/costs/costs_report.hpp"

namespace tailwave {
namespace {

struct CostsOptions {
  std::vector<std::string> probes;
  int device = 0;
  PlanOptions plan{.precision = "2%", .max_time = "100ms"};
  OutputOptions output;
};

int costs_command(const CostsOptions& options, const std::string& command_line) {
  const std::vector<ProbePart> parts = choose_probes(options.probes);
  const Sampling sampling = make_sampling(options.plan);
  if (launches_block(cuda_settings())) {
    throw InputError("CUDA_LAUNCH_BLOCKING is set, so every launch waits for its kernel. Unset it");
  }
  Run run = begin_run(options.plan, command_line);
  OutputFolder folder(options.output);

  const Interruption interruption;
  measure_costs(parts, sampling, options.device, run);
  if (!run.costs.empty()) {
    folder.publish(render_costs(run, options.output.csv_style));
  }
  const bool failed =
      !run.stopped.empty() || std::ranges::any_of(run.costs, &Cost::failed) ||
      std::ranges::none_of(run.costs, [](const Cost& row) { return row.value.has_value(); });
  return failed ? exit_run_failure : exit_done;
}

}  // namespace

void add_costs(CLI::App& app, Invocation& invocation) {
  CLI::App& command = *app.add_subcommand(
      "costs", "Measure what streams, events, launches, graphs and copies cost on this GPU");
  const auto options = std::make_shared<CostsOptions>();
  command
      .add_option("probe", options->probes,
                  fmt::format("{}. None: all", fmt::join(probe_names(), ", ")))
      ->type_name("PROBE");
  add_sampling_options(command, options->plan);
  command.add_option("--device", options->device, "The GPU's CUDA ordinal")
      ->check(CLI::Range(0, 1023))
      ->capture_default_str();
  add_output_options(command, options->output);
  command.footer("Examples:\n  tailwave costs -o out\n  tailwave costs launch graphs");
  command.callback([options, &invocation] {
    invocation.exit_status = costs_command(*options, invocation.command_line);
  });
}

}  // namespace tailwave
