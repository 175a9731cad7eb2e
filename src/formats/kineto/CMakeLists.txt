tailwave_library(tailwave_kineto
  kineto.cpp
  kineto_event.cpp
  kineto_repairs.cpp
  xla_event.cpp
  LINKS tailwave_formats_common tailwave_trace PRIVATE tailwave_rapidjson)
