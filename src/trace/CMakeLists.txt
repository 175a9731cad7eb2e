tailwave_library(tailwave_trace
  call_table.cpp
  kernel_name.cpp
  record_assembler.cpp
  trace_builder.cpp
  trace_builder_finish.cpp)
target_link_libraries(tailwave_trace PUBLIC tailwave_base)
