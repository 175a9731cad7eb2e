tailwave_library(tailwave_analysis
  barriers.cpp
  causes.cpp
  holds.cpp
  host.cpp
  kernels.cpp
  pricing.cpp
  overlap.cpp
  waves.cpp)
target_link_libraries(tailwave_analysis PUBLIC tailwave_base)
# For cuda_occupancy.h, which runs on the CPU and needs no CUDA library.
target_include_directories(tailwave_analysis SYSTEM PRIVATE ${CUDAToolkit_INCLUDE_DIRS})
