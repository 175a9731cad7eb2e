#pragma once

#include <CLI/CLI.hpp>
#include <string>
#include <vector>

#include "store/output_folder.hpp"
#include "sweep/plan_options.hpp"

namespace tailwave {

inline constexpr int exit_done = 0;
inline constexpr int exit_regression = 1;
inline constexpr int exit_bad_input = 2;
inline constexpr int exit_run_failure = 3;
inline constexpr int exit_undecided = 4;
inline constexpr int exit_by_signal = 128;  ///< Plus the signal's number, as in a shell.

/// What main() shares with the command that runs.
struct Invocation {
  std::string command_line;               ///< As typed, for reports.
  std::vector<std::string> after_dashes;  ///< The program that the command is to run.
  int exit_status = exit_done;
};

/// An option that may be given several times, each with a comma-separated list.
CLI::Option* add_list_option(CLI::App& command, const std::string& name,
                             std::vector<std::string>& lists, const std::string& help);
/// Adds -o, --force and --csv-style.
void add_output_options(CLI::App& command, OutputOptions& options);
void add_label_option(CLI::App& command, std::string& label);
/// Adds --streams, for the estimates of an analysis.
void add_estimate_option(CLI::App& command, int& streams);
void add_sampling_options(CLI::App& command, PlanOptions& options);
void add_min_gain_option(CLI::App& command, PlanOptions& options);
/// Includes the sampling options.
void add_plan_options(CLI::App& command, PlanOptions& options);

// Each adds one subcommand, which runs as its callback and throws InputError or RunError.
void add_run(CLI::App& app, Invocation& invocation);
void add_costs(CLI::App& app, Invocation& invocation);
void add_analyze(CLI::App& app, Invocation& invocation);
void add_plan(CLI::App& app, Invocation& invocation);
void add_replay(CLI::App& app, Invocation& invocation);
void add_trace(CLI::App& app, Invocation& invocation);
void add_compare(CLI::App& app, Invocation& invocation);
void add_report(CLI::App& app, Invocation& invocation);
void add_list(CLI::App& app, Invocation& invocation);

}  // namespace tailwave
