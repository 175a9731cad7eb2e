tailwave_library(tailwave_profile
  analyze_files.cpp
  trace_program.cpp)
target_link_libraries(tailwave_profile PUBLIC
  tailwave_formats tailwave_report_analyze tailwave_sweep)
