tailwave_library(tailwave_report
  csv.cpp
  kernel_fields.cpp
  markdown.cpp
  table.cpp
  terminal.cpp
  units.cpp)
target_link_libraries(tailwave_report PUBLIC tailwave_analysis)
