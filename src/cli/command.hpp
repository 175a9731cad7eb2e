#pragma once

#include <CLI/CLI.hpp>
#include <string>

#include "cli/output_folder.hpp"

namespace tailwave {

inline constexpr int exit_done = 0;
inline constexpr int exit_bad_input = 2;
inline constexpr int exit_run_failure = 3;

/// What main() shares with the command that runs.
struct Invocation {
  std::string command_line;  ///< As typed, for reports.
  int exit_status = exit_done;
};

/// Adds -o and --force.
void add_output_options(CLI::App& command, OutputOptions& options);

// Each adds one subcommand, which runs as its callback and throws InputError or RunError.

}  // namespace tailwave
