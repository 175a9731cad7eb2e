tailwave_library(tailwave_base
  call_kind.cpp
  files.cpp
  kernel_name.cpp
  launcher.cpp
  quantity.cpp
  record_assembler.cpp
  text.cpp
  trace_builder.cpp
  trace_builder_finish.cpp
  units.cpp)
target_include_directories(tailwave_base PUBLIC "${PROJECT_SOURCE_DIR}/include")
target_link_libraries(tailwave_base PUBLIC fmt::fmt-header-only Boost::headers)
