#pragma once

#include <optional>
#include <span>
#include <string>

#include "store/output_folder.hpp"
#include "sweep/measure.hpp"

namespace tailwave {

struct SweepOptions {
  std::optional<int> device;  ///< Nothing: the first, or the one for this rank.
  std::string shard;
  int repeat = 1;
  bool resume = false;
  OutputOptions output;
};

/// Measures this process's shard of the jobs, as often as asked, and writes the reports. `begin`
/// makes a run that starts now. Returns whether a run failed.
bool run_sweep(std::span<const Job> jobs, const SweepOptions& options,
               const std::function<Run()>& begin);

}  // namespace tailwave
