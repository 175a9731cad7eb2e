#pragma once

#include <memory>
#include <optional>

#include "plan/forks.hpp"
#include "replay/captured_workload.hpp"
#include "runner/gpu_resources.hpp"

namespace tailwave {

/// Times timetables of one step.
class StepBench {
 public:
  /// The step on only those renamed buffers that one timetable needs.
  struct Fitted {
    std::unique_ptr<Placement> own;  ///< Null where one of the hotspot's will do.
    Placement* placement = nullptr;
    std::int64_t extra_bytes = 0;
  };

  StepBench(GpuResources& gpu, Stage& stage, CheckedHotspot& hotspot,
            CapturedWorkload::Options options, const Plan& plan);

  const StepWork& work() const { return work_; }
  /// The same with no buffer renamed.
  StepWork unrenamed_work() const;
  Placement& original() const { return *hotspot_->original; }
  Placement& renamed() const { return *hotspot_->renamed; }

  Fitted fit(const Timetable& timetable);

  /// From a few runs: good enough to rank candidates. Runs that take over `hopeless_ns` are fewer.
  Ns glance(const Timetable& timetable, Placement& placement, Launch launch, Ns hopeless_ns);

  /// Over one stream, from interleaved samples. Nothing if the results differ.
  std::optional<double> speedup(const Timetable& timetable, Placement& placement, Launch launch);

 private:
  struct Contestant;

  GpuResources* gpu_;
  Stage* stage_;
  CheckedHotspot* hotspot_;
  CapturedWorkload::Options options_;
  Experiment experiment_;
  StepWork work_;
};

}  // namespace tailwave
