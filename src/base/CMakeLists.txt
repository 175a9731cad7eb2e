tailwave_library(tailwave_base
  files.cpp
  job_rank.cpp
  open_file.cpp
  quantity.cpp
  statistics.cpp
  text.cpp
  units.cpp
  LINKS fmt::fmt-header-only Boost::headers)
target_include_directories(tailwave_base PUBLIC "${PROJECT_SOURCE_DIR}/include")
