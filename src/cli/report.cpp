#include <memory>

#include "cli/command.hpp"
#include "formats/run_json.hpp"
#include "report/run_report.hpp"

namespace tailwave {

void add_report(CLI::App& app, Invocation& /*invocation*/) {
  struct Options {
    std::string run;
    OutputOptions output;
  };
  CLI::App& command = *app.add_subcommand("report", "Render a stored run again");
  const auto options = std::make_shared<Options>();
  command.add_option("run", options->run, "A run's folder, or its run.json")
      ->type_name("RUN")
      ->required();
  add_output_options(command, options->output);
  command.footer("Example:\n  tailwave report out -o again");
  command.callback([options] {
    const Run run = read_run(options->run);
    OutputFolder(options->output).publish(render_run(run));
  });
}

}  // namespace tailwave
