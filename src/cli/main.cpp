#include <fmt/format.h>

#include <algorithm>
#include <csignal>
#include <cstdio>
#include <exception>

#include "base/text.hpp"
#include "cli/command.hpp"
#include "cli/config_file.hpp"
#include "process/interruption.hpp"
#include "tailwave/error.hpp"

namespace tailwave {
namespace {

int dispatch(int argc, char** argv) {
  std::vector<std::string> words(argv, argv + argc);
  words.at(0) = "tailwave";
  Invocation invocation{.command_line = shell_words(words)};
  // A program's words never meet the option parser, which would read lists and options in them.
  if (words.size() > 1 && (words[1] == "trace" || words[1] == "replay" || words[1] == "plan")) {
    const auto dashes = std::ranges::find(words, "--");
    argc = static_cast<int>(dashes - words.begin());
    invocation.after_dashes.assign(dashes + (dashes != words.end() ? 1 : 0), words.end());
  }

  CLI::App app(TAILWAVE_DESCRIPTION, "tailwave");
  app.set_version_flag("--version", "tailwave " TAILWAVE_VERSION);
  app.require_subcommand(1);
  app.fallthrough();
  app.set_config("--config", "", "Read a command's options from a TOML file")->type_name("FILE");
  app.config_formatter(std::make_shared<ConfigFile>(app));
  app.allow_config_extras(CLI::config_extras_mode::error);
  add_plan(app, invocation);
  add_run(app, invocation);
  add_replay(app, invocation);
  add_trace(app, invocation);
  add_costs(app, invocation);
  add_analyze(app, invocation);
  add_compare(app, invocation);
  add_report(app, invocation);
  add_list(app, invocation);
  app.footer(
      "Examples:\n"
      "  tailwave plan -- python infer.py\n"
      "  tailwave run sort -p n=1M,10M\n"
      "  tailwave trace -- python train.py\n"
      "  tailwave replay --range sort -- ./app\n"
      "  tailwave run --help");

  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    if (error.get_exit_code() != 0 && app.get_subcommands().empty()) {
      fmt::print(stderr, "tailwave: start with a command.\n\n{}", app.help());
      return exit_bad_input;
    }
    return app.exit(error) == 0 ? exit_done : exit_bad_input;
  }
  return Interruption::signal() != 0 ? exit_by_signal + Interruption::signal()
                                     : invocation.exit_status;
}

int fail(const char* message, int status) {
  // NOLINTNEXTLINE(modernize-use-std-print): that could throw.
  std::fprintf(stderr, "tailwave: %s\n", printable(message).c_str());
  return status;
}

}  // namespace
}  // namespace tailwave

int main(int argc, char** argv) {
  // A write past `ulimit -f` then fails as on a full disk. A traced program inherits no handler.
  if (std::signal(SIGXFSZ, [](int) {}) == SIG_IGN) {
    std::signal(SIGXFSZ, SIG_IGN);
  }
  try {
    return tailwave::dispatch(argc, argv);
  } catch (const tailwave::InputError& error) {
    return tailwave::fail(error.what(), tailwave::exit_bad_input);
  } catch (const std::bad_alloc&) {
    return tailwave::fail("out of memory", tailwave::exit_run_failure);
  } catch (const std::exception& error) {
    return tailwave::fail(error.what(), tailwave::exit_run_failure);
  }
}
