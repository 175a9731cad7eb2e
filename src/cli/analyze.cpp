#include <memory>

#include "base/quantity.hpp"
#include "cli/command.hpp"
#include "profile/analyze_files.hpp"
#include "profile/trace_files.hpp"
#include "tailwave/error.hpp"

namespace tailwave {

void add_analyze(CLI::App& app, Invocation& invocation) {
  struct Options {
    std::vector<std::string> traces;
    AnalysisRequest request;
    OutputOptions output;
  };
  CLI::App& command = *app.add_subcommand(
      "analyze", "Explain a trace: overlap, tails, causes, and where streams would pay");
  const auto options = std::make_shared<Options>();
  Selection& selection = options->request.selection;
  command
      .add_option("traces", options->traces,
                  "Recordings (.twr), PyTorch, JAX or TensorFlow (.json, .json.gz) or Nsight "
                  "Systems (.sqlite, "
                  ".nsys-rep) files, or folders of them")
      ->type_name("TRACE")
      ->required();
  command
      .add_option("--range", selection.range,
                  "Only work launched in this NVTX or record_function range (* matches any text)")
      ->type_name("NAME");
  command.add_option("--device", selection.device, "Only this device")->type_name("N");
  const auto add_time = [&](const std::string& name, Ns& time, const std::string& help) {
    const auto parse = [&time](const std::string& text) { time = parse_ns(text); };
    command.add_option_function<std::string>(name, parse, help)->type_name("TIME");
  };
  add_time("--from", selection.from_ns,
           "Only work that starts this long after the first, or later (2s, 500ms)");
  add_time("--to", selection.to_ns, "Only work that starts before then");
  add_estimate_option(command, options->request.streams);
  add_label_option(command, options->request.label);
  add_output_options(command, options->output);
  command.footer(
      "Examples:\n  tailwave analyze trace.json.gz --range branch -o out\n  tailwave analyze "
      "ranks/ --from 2s --to 3s");
  command.callback([options, &invocation] {
    if (options->request.selection.to_ns <= options->request.selection.from_ns) {
      throw InputError("--to must be later than --from");
    }
    options->request.command_line = invocation.command_line;
    const InputFiles files = list_trace_files(options->traces);
    options->request.notes = files.notes();
    OutputFolder folder(options->output, files.paths);
    folder.publish(analyze_files(files.paths, options->request, options->output.csv_style));
  });
}

}  // namespace tailwave
