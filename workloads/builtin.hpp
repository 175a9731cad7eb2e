#pragma once

#include <string>
#include <vector>

#include "tailwave/workload.hpp"

namespace tailwave {

const std::vector<WorkloadInfo>& builtin_workloads();

/// A sweep of the default suite, as it would be typed.
struct SuiteEntry {
  std::string workload;
  std::vector<std::string> parameters;
  int tasks = 4;
};

const std::vector<SuiteEntry>& default_suite();

WorkloadInfo spin_workload();
WorkloadInfo fma_workload();
WorkloadInfo triad_workload();
WorkloadInfo chain_workload();
WorkloadInfo sort_workload();
WorkloadInfo reduce_workload();
WorkloadInfo scan_workload();
WorkloadInfo thrust_sort_workload();
WorkloadInfo pipeline_workload();

}  // namespace tailwave
