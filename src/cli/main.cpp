#include <fmt/format.h>

#include <cstdio>
#include <exception>

#include "base/text.hpp"
#include "cli/command.hpp"
#include "tailwave/error.hpp"

namespace tailwave {

void add_output_options(CLI::App& command, OutputOptions& options) {
  command.add_option("-o,--output", options.folder, "Output folder (default: a new, dated one)")
      ->type_name("DIR");
  command.add_flag("--force", options.force, "Replace tailwave's own files in that folder");
}

namespace {

int dispatch(int argc, char** argv) {
  std::vector<std::string> words(argv, argv + argc);
  words.at(0) = "tailwave";
  Invocation invocation{.command_line = shell_words(words)};

  CLI::App app(TAILWAVE_DESCRIPTION, "tailwave");
  app.set_version_flag("--version", "tailwave " TAILWAVE_VERSION);
  app.require_subcommand(1);

  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? exit_done : exit_bad_input;
  }
  return invocation.exit_status;
}

int fail(const std::exception& error, int status) {
  std::fprintf(stderr, "tailwave: %s\n", printable(error.what()).c_str());
  return status;
}

}  // namespace
}  // namespace tailwave

int main(int argc, char** argv) {
  try {
    return tailwave::dispatch(argc, argv);
  } catch (const tailwave::InputError& error) {
    return tailwave::fail(error, tailwave::exit_bad_input);
  } catch (const std::exception& error) {
    return tailwave::fail(error, tailwave::exit_run_failure);
  }
}
