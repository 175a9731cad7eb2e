#pragma once

#include <span>

#include "tailwave/result.hpp"
#include "tailwave/workload.hpp"

namespace tailwave {

struct Job {
  const WorkloadInfo* workload = nullptr;
  Experiment experiment;  ///< With no rows yet. `connections` 0 leaves them to the environment.
};

/// Measures the jobs in child processes and adds them to `run`. Each setting of the connections
/// needs a process of its own, and so does the rest of a sweep after a CUDA fault or a crash.
/// An Interruption keeps what is finished, and sets `run.stopped`.
void measure_jobs(std::span<const Job> jobs, int device, Run& run);

/// Whether a result was wrong, the run broke off, or nothing fitted.
bool run_failed(const Run& run);

}  // namespace tailwave
