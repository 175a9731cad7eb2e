#pragma once

#include "runner/gpu_resources.hpp"
#include "tailwave/result.hpp"
#include "tailwave/workload.hpp"

namespace tailwave {

/// Verifies and times every schedule of `experiment.plan` in the current context, and fills in
/// the experiment's rows. A schedule that cannot be used gets a row with the reason.
/// Throws on a CUDA error, after which the context may be unusable.
void time_schedules(GpuResources& gpu, Workload& workload, Experiment& experiment);

}  // namespace tailwave
