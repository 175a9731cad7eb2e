tailwave_library(tailwave_capture
  capture.cpp
  capture_plan.cpp
  cubin.cpp
  frames.cpp
  passes.cpp
  program_times.cpp
  LINKS tailwave_schedule)
