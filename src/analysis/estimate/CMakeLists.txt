tailwave_library(tailwave_estimate
  estimate.cpp
  gpu_simulator.cpp
  opportunities.cpp
  repeated_ranges.cpp
  underfilled_stretches.cpp)
target_link_libraries(tailwave_estimate PUBLIC tailwave_timeline)
