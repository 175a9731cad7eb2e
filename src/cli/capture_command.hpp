#pragma once

#include "capture/mailbox.hpp"
#include "cli/command.hpp"
#include "formats/capture/capture_file.hpp"
#include "process/interruption.hpp"

// What `replay` and `plan` share.
namespace tailwave {

struct CaptureOptions {
  CaptureSettings settings;
  std::string file;
  std::string save;
  std::string switch_cost;
  std::string timeout = "5min";
  PlanOptions plan;
  OutputOptions output;
};

/// Adds the saved capture, --skip, --save, --switch-cost, --timeout and the output options.
void add_capture_options(CLI::App& command, CaptureOptions& options);

/// Throws InputError if options for a program are given beside the file.
CaptureFile open_capture(const CaptureOptions& options, const Invocation& invocation);

/// Measures a hotspot, and writes the report. Its functions return the exit status.
class CaptureCommand {
 public:
  /// `name` is "replay" or "plan".
  CaptureCommand(std::string name, const CaptureOptions& options, const Invocation& invocation);

  /// Captures so many instances of the program after the dashes.
  int measure_program(const Plan& plan, int instances);
  int measure_file(const Plan& plan, const CaptureFile& captured);

 private:
  int measure(const std::string& path, const Capture& capture, const Plan& plan);

  std::string name_;
  const CaptureOptions* options_;
  const Invocation* invocation_;
  Run run_;
  Ns switch_ns_;
  Ns timeout_ns_;
  OutputFolder folder_;
  Interruption interruption_;
};

}  // namespace tailwave
