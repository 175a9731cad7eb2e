tailwave_library(tailwave_process
  child.cpp
  process.cpp
  process_tree.cpp
  program.cpp
  protocol.cpp)
target_link_libraries(tailwave_process PUBLIC tailwave_run_json)
