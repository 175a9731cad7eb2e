tailwave_library(tailwave_cli
  analyze_files.cpp
  child.cpp
  jobs.cpp
  journal.cpp
  measure.cpp
  measure_costs.cpp
  nvcc_cache.cpp
  output_folder.cpp
  plan_options.cpp
  process_tree.cpp
  program.cpp
  replay_program.cpp
  run_sweep.cpp
  shard.cpp
  stored_runs.cpp
  sweep.cpp
  trace_program.cpp
  workload_file.cpp)
target_link_libraries(tailwave_cli PUBLIC
  tailwave_costs tailwave_report tailwave_runner tailwave_workloads)
target_compile_definitions(tailwave_cli PUBLIC TAILWAVE_VERSION="${PROJECT_VERSION}")

add_executable(tailwave
  analyze.cpp
  compare.cpp
  costs.cpp
  list.cpp
  main.cpp
  options.cpp
  replay.cpp
  report.cpp
  run.cpp
  trace.cpp)
get_property(injections GLOBAL PROPERTY TAILWAVE_INJECTIONS)
add_dependencies(tailwave ${injections})
target_link_libraries(tailwave PRIVATE tailwave_cli CLI11::CLI11 tailwave_warnings)
target_compile_definitions(tailwave PRIVATE TAILWAVE_DESCRIPTION="${PROJECT_DESCRIPTION}")
