# What the command does. It calls no CUDA library.
tailwave_library(tailwave_replay
  capture_program.cpp
  findings.cpp
  replay_capture.cpp
  saved_capture.cpp
  source_lines.cpp
  LINKS tailwave_capture_file tailwave_process tailwave_trace CUDA::toolkit
  PRIVATE PkgConfig::libdw)

add_executable(tailwave-replayer
  captured_workload.cpp
  measure_capture.cpp
  order_check.cpp
  placement.cpp
  replayer.cpp
  step_bench.cpp
  step_planner.cpp)
target_link_libraries(tailwave-replayer PRIVATE
  tailwave_plan tailwave_replay tailwave_verdict tailwave_runner tailwave_survey tailwave_warnings)
set_target_properties(tailwave-replayer PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY "${CMAKE_LIBRARY_OUTPUT_DIRECTORY}" LINKER_LANGUAGE CXX)
add_dependencies(tailwave-replayer tailwave_patches)
