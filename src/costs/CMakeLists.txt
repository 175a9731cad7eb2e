tailwave_library(tailwave_costs
  bench.cpp
  concurrency.cpp
  copies.cpp
  events.cpp
  graphs.cpp
  kernels.cu
  launch.cpp
  measure_costs.cpp
  probes.cpp
  scheduling.cpp
  streams.cpp
  LINKS tailwave_process tailwave_runner)
