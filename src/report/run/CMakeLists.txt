tailwave_library(tailwave_report_run
  alternatives_text.cpp
  experiment_section.cpp
  findings_text.cpp
  hotspot_section.cpp
  run_report.cpp
  run_tables.cpp
  sweep_charts.cpp
  tail_picture.cpp
  verdict_text.cpp
  LINKS tailwave_perfetto tailwave_report_costs)
