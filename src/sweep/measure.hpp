#pragma once

#include <functional>
#include <span>

#include "tailwave/result.hpp"
#include "tailwave/workload.hpp"

namespace tailwave {

struct Job {
  const WorkloadInfo* workload = nullptr;
  Experiment experiment;  ///< With no rows yet. `connections` 0 leaves them to the environment.
};

struct MeasureOptions {
  int device = 0;
  /// Whether `device` is a rank on this machine. Ranks are dealt to the visible GPUs in turn.
  bool by_rank = false;
  /// Whether to wait for other shards on the same GPU, which would disturb the times.
  bool take_turns = false;
  /// Called with an experiment's position in the run, whenever more of it has been measured.
  std::function<void(std::size_t)> progress;
};

/// Measures the jobs in child processes and adds them to `run`. Each setting of the connections
/// needs a process of its own, and so does the rest of a sweep after a CUDA fault or a crash.
/// An Interruption keeps what is finished, and sets `run.stopped`.
/// If `run` already holds the first jobs, only what failed or is unfinished is measured again.
void measure_jobs(std::span<const Job> jobs, const MeasureOptions& options, Run& run);

/// Whether a result was wrong, the run broke off, or nothing fitted.
bool run_failed(const Run& run);

}  // namespace tailwave
