tailwave_library(tailwave_report
  chart.cpp
  csv.cpp
  finding_fields.cpp
  kernel_fields.cpp
  markdown.cpp
  svg.cpp
  table.cpp
  terminal.cpp
  timeline.cpp
  units.cpp)
target_link_libraries(tailwave_report PUBLIC tailwave_analysis)
