tailwave_library(tailwave_report_history
  history_report.cpp
  trends.cpp)
target_link_libraries(tailwave_report_history PUBLIC tailwave_report_compare)
