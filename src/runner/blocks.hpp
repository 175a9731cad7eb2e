#pragma once

#include "runner/gpu_resources.hpp"
#include "tailwave/result.hpp"
#include "tailwave/workload.hpp"

namespace tailwave {

/// If the workload can record its blocks, runs one launch mode a few more times, serially and on
/// the most streams, and gives those rows the blocks of the run with the median length.
void record_blocks(GpuResources& gpu, Workload& workload, Experiment& experiment);

}  // namespace tailwave
