tailwave_library(tailwave_base
  files.cpp
  fmt_library.cpp
  job_rank.cpp
  open_file.cpp
  quantity.cpp
  statistics.cpp
  text.cpp
  units.cpp
  LINKS Boost::headers)
target_include_directories(tailwave_base SYSTEM PUBLIC
  $<TARGET_PROPERTY:fmt::fmt,INTERFACE_INCLUDE_DIRECTORIES>)
target_include_directories(tailwave_base PUBLIC "${PROJECT_SOURCE_DIR}/include")
