#pragma once

#include <span>
#include <string>
#include <vector>

#include "sweep/measure.hpp"
#include "sweep/plan_options.hpp"

namespace tailwave {

/// Throws InputError with the valid choices.
const WorkloadInfo& builtin_workload(const std::string& name);

/// The experiments that `run` was asked for: with no workloads, the default suite.
/// The jobs point into `workloads`. Throws InputError.
std::vector<Job> make_jobs(std::span<const WorkloadInfo> workloads,
                           std::span<const std::string> parameters, const PlanOptions& options,
                           std::span<const std::string> connections);

}  // namespace tailwave
