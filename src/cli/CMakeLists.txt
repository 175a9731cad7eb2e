add_executable(tailwave
  analyze.cpp
  capture_command.cpp
  compare.cpp
  config_file.cpp
  costs.cpp
  list.cpp
  main.cpp
  options.cpp
  plan.cpp
  replay.cpp
  report.cpp
  run.cpp
  trace.cpp)
get_property(injections GLOBAL PROPERTY TAILWAVE_INJECTIONS)
add_dependencies(tailwave ${injections} tailwave-replayer)
target_link_libraries(tailwave PRIVATE
  tailwave_costs tailwave_profile tailwave_replay tailwave_sweep tailwave_warnings tailwave_toml
  CLI11::CLI11)
target_compile_definitions(tailwave PRIVATE TAILWAVE_DESCRIPTION="${PROJECT_DESCRIPTION}")
