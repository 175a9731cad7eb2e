tailwave_library(tailwave_timeline
  block_slots.cpp
  kernels.cpp
  overlap.cpp
  range_index.cpp
  selection.cpp
  steady_state.cpp
  waves.cpp
  LINKS tailwave_trace)
# For cuda_occupancy.h, which runs on the CPU and needs no CUDA library.
target_include_directories(tailwave_timeline SYSTEM PRIVATE ${CUDAToolkit_INCLUDE_DIRS})
