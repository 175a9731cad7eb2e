tailwave_injection(tailwave-capture
  call_reader.cpp
  call_stack.cpp
  capture_builder.cpp
  capture_contents.cpp
  capture_entry.cpp
  capture_groups.cpp
  capture_loop.cpp
  capture_session.cpp
  graphs.cpp
  kernel_launch.cpp
  resources.cpp
  snapshot.cpp)
target_link_libraries(tailwave-capture PRIVATE
  tailwave_byte_table tailwave_capture_file tailwave_runner)
