tailwave_library(tailwave_report_costs
  concurrency.cpp
  copies.cpp
  costs_report.cpp
  events.cpp
  graphs.cpp
  launch.cpp
  probe_rows.cpp
  question.cpp
  scheduling.cpp
  streams.cpp
  LINKS tailwave_report_common tailwave_run_json)
