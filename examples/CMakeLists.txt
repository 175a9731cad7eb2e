tailwave_cuda_program(four-streams four_streams.cu)
tailwave_cuda_program(causes causes.cu)
tailwave_cuda_program(four-sorts four_sorts.cu)

add_library(my_hotspot MODULE workload/my_hotspot.cu)
target_link_libraries(my_hotspot PRIVATE tailwave_base CUDA::cudart_static tailwave_warnings)
set_target_properties(my_hotspot PROPERTIES
  PREFIX "" LIBRARY_OUTPUT_DIRECTORY "${CMAKE_RUNTIME_OUTPUT_DIRECTORY}")
set_property(GLOBAL APPEND PROPERTY TAILWAVE_GPU_TEST_PROGRAMS my_hotspot)
