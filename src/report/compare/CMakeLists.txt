tailwave_library(tailwave_report_compare
  comparison_report.cpp
  comparison_tables.cpp
  key_fields.cpp)
target_link_libraries(tailwave_report_compare PUBLIC tailwave_report_run)
