tailwave_library(tailwave_kineto
  kineto.cpp
  kineto_event.cpp)
target_link_libraries(tailwave_kineto PUBLIC tailwave_formats_common tailwave_trace
  PRIVATE tailwave_rapidjson)
