tailwave_library(tailwave_estimate
  estimate.cpp
  gpu_simulator.cpp
  opportunities.cpp
  repeated_ranges.cpp
  LINKS tailwave_timeline)
