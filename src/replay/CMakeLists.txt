tailwave_library(tailwave_replay
  call_reader.cpp
  capture.cpp
  captured_workload.cpp
  dependence.cpp
  kernel_launch.cpp
  leftovers.cpp
  measure_capture.cpp
  mirror.cpp
  page_map.cpp
  pages.cu
  program_memory.cpp
  program_times.cpp
  stored_pointers.cpp
  survey.cpp
  LINKS tailwave_runner)
