tailwave_library(tailwave_report_common
  finding_fields.cpp
  kernel_fields.cpp
  run_origin.cpp
  LINKS tailwave_compare tailwave_render)
