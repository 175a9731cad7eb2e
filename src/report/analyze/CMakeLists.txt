tailwave_library(tailwave_report_analyze
  analysis_notes.cpp
  analysis_report.cpp
  analysis_tables.cpp
  opportunity_fields.cpp
  LINKS tailwave_analysis tailwave_report_common)
