tailwave_library(tailwave_profile
  analyze_files.cpp
  nsys_export.cpp
  trace_files.cpp
  trace_format.cpp
  trace_program.cpp
  LINKS tailwave_kineto tailwave_nsys tailwave_process tailwave_recording tailwave_report_analyze
    tailwave_store)
