tailwave_library(tailwave_report_compare
  comparison_report.cpp
  comparison_tables.cpp
  key_fields.cpp
  LINKS tailwave_report_run)
