tailwave_library(tailwave_report_analyze
  analysis_notes.cpp
  analysis_report.cpp
  analysis_tables.cpp
  opportunity_fields.cpp)
target_link_libraries(tailwave_report_analyze PUBLIC tailwave_analysis tailwave_report_common)
