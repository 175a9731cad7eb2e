tailwave_library(tailwave_process
  child.cpp
  process.cpp
  process_tree.cpp
  program.cpp
  protocol.cpp
  LINKS tailwave_run_json)
