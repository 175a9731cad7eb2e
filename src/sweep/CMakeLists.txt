tailwave_library(tailwave_sweep
  jobs.cpp
  measure.cpp
  nvcc_cache.cpp
  parameter_values.cpp
  plan_options.cpp
  run_sweep.cpp
  shard.cpp
  workload_file.cpp
  LINKS tailwave_process tailwave_runner tailwave_store tailwave_workloads)
