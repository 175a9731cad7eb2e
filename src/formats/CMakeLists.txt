tailwave_library(tailwave_formats
  perfetto.cpp
  progress.cpp
  run_json.cpp)
target_link_libraries(tailwave_formats PUBLIC tailwave_base PRIVATE tailwave_rapidjson)
