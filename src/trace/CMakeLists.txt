tailwave_library(tailwave_trace
  call_table.cpp
  kernel_name.cpp
  loop_finder.cpp
  record_assembler.cpp
  trace_builder.cpp
  trace_builder_finish.cpp
  LINKS tailwave_base)
