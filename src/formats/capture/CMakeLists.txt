tailwave_library(tailwave_capture_file
  capture_checks.cpp
  capture_file.cpp
  replay_job.cpp
  LINKS tailwave_capture Threads::Threads PRIVATE tailwave_rapidjson PkgConfig::isal)
