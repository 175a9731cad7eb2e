tailwave_library(tailwave_trace_log
  recording_file.cpp
  trace_log.cpp
  LINKS tailwave_inject tailwave_recording)

tailwave_injection(tailwave-trace
  trace_entry.cpp
  tracer.cpp)
target_link_libraries(tailwave-trace PRIVATE tailwave_trace_log)
