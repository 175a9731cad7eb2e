tailwave_library(tailwave_analysis
  assignment.cpp
  barriers.cpp
  causes.cpp
  evaluation.cpp
  gain.cpp
  holds.cpp
  host.cpp
  kernels.cpp
  overlap.cpp
  pricing.cpp
  row_figures.cpp
  statistics.cpp
  verdict.cpp
  waves.cpp)
target_link_libraries(tailwave_analysis PUBLIC tailwave_base)
# For cuda_occupancy.h, which runs on the CPU and needs no CUDA library.
target_include_directories(tailwave_analysis SYSTEM PRIVATE ${CUDAToolkit_INCLUDE_DIRS})
