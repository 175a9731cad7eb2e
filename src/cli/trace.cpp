#include <memory>

#include "base/cuda_settings.hpp"
#include "cli/command.hpp"
#include "process/program.hpp"
#include "profile/trace_program.hpp"

namespace tailwave {

void add_trace(CLI::App& app, Invocation& invocation) {
  CLI::App& command = *app.add_subcommand("trace", "Record an unmodified program, then analyze it");
  const auto options = std::make_shared<TraceOptions>();
  command
      .add_option("--range", options->analysis.selection.range,
                  "Record only while this NVTX range is open (* matches any text)")
      ->type_name("NAME");
  command.add_option("--delay", options->delay, "Start recording this long after the program")
      ->type_name("TIME");
  command.add_option("--duration", options->duration, "Record for this long")->type_name("TIME");
  command.add_option("--max-size", options->max_size, "Stop a process's recording at this size")
      ->type_name("BYTES")
      ->capture_default_str();
  add_estimate_option(command, options->analysis.streams);
  add_label_option(command, options->analysis.label);
  add_output_options(command, options->output);
  command.footer(
      "The program and its arguments follow --. The exit status is the program's.\n\n"
      "Examples:\n"
      "  tailwave trace -o out -- ./app args\n"
      "  tailwave trace --delay 60s --duration 5s -- python train.py\n"
      "  mpirun -n 4 tailwave trace -o out -- ./app && tailwave analyze out");
  command.callback([options, &invocation] {
    options->program = options->analysis.program = invocation.after_dashes;
    options->analysis.command_line = invocation.command_line;
    options->analysis.settings = cuda_settings();
    invocation.exit_status = end_like(trace_program(*options));
  });
}

}  // namespace tailwave
