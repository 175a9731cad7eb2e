# What find_package(tailwave) gives: the target tailwave::workload, and tailwave_add_workload().
if(NOT TARGET tailwave::workload)
  get_filename_component(tailwave_root "${CMAKE_CURRENT_LIST_DIR}/../../.." ABSOLUTE)
  add_library(tailwave::workload INTERFACE IMPORTED)
  target_include_directories(tailwave::workload INTERFACE "${tailwave_root}/include")
  target_compile_features(tailwave::workload INTERFACE cxx_std_20)
  # A flag, because CMake before 3.25.2 does not know cuda_std_20.
  target_compile_options(tailwave::workload INTERFACE "$<$<COMPILE_LANGUAGE:CUDA>:-std=c++20>")
endif()

# tailwave_add_workload(NAME SOURCE...): builds NAME.so for `tailwave run`.
function(tailwave_add_workload name)
  add_library(${name} MODULE ${ARGN})
  target_link_libraries(${name} PRIVATE tailwave::workload)
  set_target_properties(${name} PROPERTIES PREFIX "" CXX_VISIBILITY_PRESET hidden CUDA_VISIBILITY_PRESET hidden)
endfunction()
