#include <fmt/format.h>
#include <unistd.h>

#include <fstream>

#include "support/gpu.hpp"
#include "sweep/jobs.hpp"
#include "tailwave/cuda.hpp"

namespace tailwave::testing {
namespace {

using Leaks = GpuTest;

struct Memory {
  double host_mib = 0;
  double device_mib = 0;
};

std::string notes_path;

/// A last experiment that only notes what the measuring process holds by then.
class Witness : public Workload {
 public:
  void enqueue(int /*task*/, int /*step*/, cudaStream_t /*stream*/) override {}
  Verification verify(cudaStream_t /*stream*/) override { return Verification::equal; }

  static std::unique_ptr<Workload> create(const Setup& /*setup*/) {
    std::size_t free = 0;
    std::size_t total = 0;
    check(cudaMemGetInfo(&free, &total));
    std::size_t pages = 0;
    std::ifstream("/proc/self/statm") >> pages >> pages;
    std::ofstream(notes_path) << pages * getpagesize() << ' ' << total - free;
    return std::make_unique<Witness>();
  }
};

/// After timing and tracing every kind of workload that often, in all launch modes.
Memory after_sweep(int times) {
  std::vector<WorkloadInfo> workloads;
  for (const char* name : {"spin", "sort", "thrust-sort", "scan", "pipeline"}) {
    workloads.push_back(builtin_workload(name));
  }
  const std::vector<Job> once =
      make_jobs(workloads, std::vector<std::string>{"n=300k", "policy=default,nosync"},
                {.streams = {"4"}, .max_time = "1ms"}, {});
  std::vector<Job> jobs;
  for (int i = 0; i < times; ++i) {
    jobs.insert(jobs.end(), once.begin(), once.end());
  }
  const WorkloadInfo witness{.create = Witness::create};
  jobs.push_back({&witness, {.plan = {.schedules = {{}}, .sampling = {.max_seconds = 0}}}});
  tailwave::Run run;
  measure_jobs(jobs, {}, run);
  EXPECT_FALSE(run_failed(run));
  EXPECT_TRUE(run.experiments.at(jobs.size() - 2).rows.at(0).records.has_value());
  Memory bytes;
  std::ifstream(notes_path) >> bytes.host_mib >> bytes.device_mib;
  return {bytes.host_mib / 0x1p20, bytes.device_mib / 0x1p20};
}

TEST_F(Leaks, ATenTimesLargerSweepNeedsNoMoreMemory) {
  notes_path = scratch / "notes";
  const Memory small = after_sweep(3);
  const Memory large = after_sweep(30);
  fmt::print("host {:.1f} and {:.1f} MiB, device {:.1f} and {:.1f} MiB\n", small.host_mib,
             large.host_mib, small.device_mib, large.device_mib);
  ASSERT_GT(small.device_mib, 0);
  EXPECT_NEAR(large.device_mib, small.device_mib, 4);
  // The results themselves take a few.
  EXPECT_NEAR(large.host_mib, small.host_mib, 16);
}

}  // namespace
}  // namespace tailwave::testing
