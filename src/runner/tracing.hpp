#pragma once

#include "runner/gpu_resources.hpp"
#include "tailwave/result.hpp"
#include "tailwave/workload.hpp"

namespace tailwave {

/// Runs each timed schedule a few more times with tracing on, and gives its row the records of the
/// repetition with the median span. Where CUPTI is unavailable or loses records, the row gets the
/// reason instead.
///
/// Once CUPTI has traced a process, its launches stay slower. Take all times before calling this.
void trace_schedules(GpuResources& gpu, Workload& workload, const Device& device,
                     Experiment& experiment);

}  // namespace tailwave
