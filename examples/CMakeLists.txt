# tailwave_example(NAME SOURCE): a program that GPU tests run, and that is packed with them.
function(tailwave_example name source)
  add_executable(${name} ${source})
  target_link_libraries(${name} PRIVATE CUDA::cudart_static tailwave_warnings)
  set_property(GLOBAL APPEND PROPERTY TAILWAVE_GPU_TEST_PROGRAMS ${name})
endfunction()

tailwave_example(four-streams four_streams.cu)
