tailwave_library(tailwave_run_json run_json.cpp
  LINKS tailwave_formats_common PRIVATE tailwave_rapidjson)
