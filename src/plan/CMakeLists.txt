tailwave_library(tailwave_plan
  branches.cpp
  call_paths.cpp
  fork_timetable.cpp
  forks.cpp
  step_description.cpp
  LINKS tailwave_capture)
