tailwave_library(tailwave_report
  chart.cpp
  csv.cpp
  experiment_section.cpp
  finding_fields.cpp
  kernel_fields.cpp
  markdown.cpp
  run_origin.cpp
  run_report.cpp
  run_tables.cpp
  svg.cpp
  sweep_charts.cpp
  table.cpp
  terminal.cpp
  timeline.cpp
  units.cpp
  verdict_text.cpp)
target_link_libraries(tailwave_report PUBLIC tailwave_analysis tailwave_formats)
