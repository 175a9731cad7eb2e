tailwave_library(tailwave_report_history
  history_report.cpp
  trends.cpp
  LINKS tailwave_report_compare)
