tailwave_library(tailwave_formats
  byte_source.cpp
  database.cpp
  kineto.cpp
  kineto_event.cpp
  nsys.cpp
  nsys_devices.cpp
  nsys_export.cpp
  nsys_tables.cpp
  perfetto.cpp
  progress.cpp
  recording.cpp
  run_json.cpp
  trace_file.cpp)
target_link_libraries(tailwave_formats PUBLIC tailwave_base Threads::Threads
  PRIVATE tailwave_rapidjson PkgConfig::isal SQLite::SQLite3)

# Apart, so that the library in a traced program needs none of the readers' dependencies.
tailwave_library(tailwave_recording recording_encoder.cpp)
target_link_libraries(tailwave_recording PUBLIC tailwave_base)
