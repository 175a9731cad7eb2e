tailwave_library(tailwave_report_common
  finding_fields.cpp
  kernel_fields.cpp
  run_origin.cpp)
target_link_libraries(tailwave_report_common PUBLIC tailwave_compare tailwave_render)
