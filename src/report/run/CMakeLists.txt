tailwave_library(tailwave_report_run
  alternatives_text.cpp
  experiment_section.cpp
  findings_text.cpp
  fork_sketch.cpp
  gain_text.cpp
  hotspot_section.cpp
  run_report.cpp
  run_tables.cpp
  step_section.cpp
  step_text.cpp
  sweep_charts.cpp
  tail_picture.cpp
  verdict_text.cpp
  LINKS tailwave_perfetto tailwave_report_costs)
