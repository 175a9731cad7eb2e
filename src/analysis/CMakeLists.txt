tailwave_library(tailwave_analysis
  assignment.cpp
  barriers.cpp
  causes.cpp
  comparison.cpp
  device_analysis.cpp
  environments.cpp
  estimate.cpp
  evaluation.cpp
  gain.cpp
  holds.cpp
  host.cpp
  kernels.cpp
  noise.cpp
  opportunities.cpp
  overlap.cpp
  pricing.cpp
  probe_rows.cpp
  range_index.cpp
  readings.cpp
  repeated_ranges.cpp
  rivals.cpp
  roomy_stretches.cpp
  row_figures.cpp
  row_judgement.cpp
  scheduler.cpp
  selection.cpp
  shards.cpp
  slots.cpp
  statistics.cpp
  verdict.cpp
  waves.cpp)
target_link_libraries(tailwave_analysis PUBLIC tailwave_base)
# For cuda_occupancy.h, which runs on the CPU and needs no CUDA library.
target_include_directories(tailwave_analysis SYSTEM PRIVATE ${CUDAToolkit_INCLUDE_DIRS})
