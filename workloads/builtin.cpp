#include "workloads/builtin.hpp"

namespace tailwave {

const std::vector<WorkloadInfo>& builtin_workloads() {
  static const std::vector<WorkloadInfo> all = {
      spin_workload(),  fma_workload(),         triad_workload(),
      chain_workload(), sort_workload(),        reduce_workload(),
      scan_workload(),  thrust_sort_workload(), pipeline_workload()};
  return all;
}

const std::vector<SuiteEntry>& default_suite() {
  static const std::vector<SuiteEntry> suite = {
      {"sort", {"n=1k:10M:x10"}},
      {"sort", {"sizes=1M/2M/5M/10M"}},
      {"sort", {"n=100k,1M,10M"}, 8},
      {"thrust-sort", {"policy=default,nosync"}},
      {"reduce", {"n=100k,10M"}, 8},
      {"scan", {"n=100k,10M"}, 8},
      {"spin", {"waves=0.25,0.5,0.75,1,1.1,1.25,1.5,1.75,2,2.1,2.5,3"}},
      {"spin", {"waves=0.1"}, 8},
      {"fma", {"waves=0.25,0.5,1,1.1"}},
      {"triad", {"n=100k,1M,10M"}, 8},
      {"chain", {"kernels=10"}, 8},
      {"pipeline", {"n=250k", "memory=pinned,pageable"}},
  };
  return suite;
}

}  // namespace tailwave
