tailwave_library(tailwave_inject
  nvtx.cpp
  recording_file.cpp
  trace_log.cpp)
target_link_libraries(tailwave_inject PUBLIC tailwave_cupti tailwave_recording)

# tailwave_injection(NAME SOURCE...): a library that CUDA and NVTX load into a user's program.
function(tailwave_injection name)
  add_library(${name} MODULE ${ARGN})
  set(exports "${CMAKE_CURRENT_SOURCE_DIR}/exports.map")
  target_link_libraries(${name} PRIVATE tailwave_inject tailwave_warnings)
  target_link_options(${name} PRIVATE "LINKER:--version-script=${exports},-z,nodelete")
  set_property(TARGET ${name} APPEND PROPERTY LINK_DEPENDS "${exports}")
  set_property(GLOBAL APPEND PROPERTY TAILWAVE_INJECTIONS ${name})
endfunction()

tailwave_injection(tailwave-trace
  trace_entry.cpp
  tracer.cpp)

tailwave_injection(tailwave-replay
  director.cpp
  replay_channel.cpp
  replay_entry.cpp
  takeover.cpp)
target_link_libraries(tailwave-replay PRIVATE tailwave_formats tailwave_replay)
