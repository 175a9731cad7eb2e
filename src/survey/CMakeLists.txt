tailwave_library(tailwave_survey
  access_log.cu
  sanitizer.cpp
  take_survey.cpp
  tensor_probe.cpp
  LINKS tailwave_stage)
target_include_directories(tailwave_survey SYSTEM PRIVATE "${TAILWAVE_SANITIZER_INCLUDE}")

# A patch is machine code alone, and CMake has no rule for one.
foreach(architecture ${CMAKE_CUDA_ARCHITECTURES})
  string(REGEX MATCH "^[0-9]+" number "${architecture}")
  list(APPEND patch_targets "-gencode=arch=compute_${number},code=sm_${number}")
endforeach()
set(patches "${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/patches.fatbin")
set(sanitizer "${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/libsanitizer-public.so")
add_custom_command(OUTPUT "${patches}" "${sanitizer}"
  COMMAND "${CMAKE_COMMAND}" -E copy "${TAILWAVE_SANITIZER_LIBRARY}" "${sanitizer}"
  COMMAND "${CMAKE_CUDA_COMPILER}" --fatbin --compile-as-tools-patch -std=c++20
    -Werror=all-warnings ${patch_targets} "-I${PROJECT_SOURCE_DIR}/src"
    -isystem "${TAILWAVE_SANITIZER_INCLUDE}" -o "${patches}" "${CMAKE_CURRENT_SOURCE_DIR}/patches.cu"
  DEPENDS patches.cu access_table.cuh access_table.hpp
  VERBATIM)
add_custom_target(tailwave_patches DEPENDS "${patches}" "${sanitizer}")
install(FILES "${patches}" "${sanitizer}" DESTINATION lib/tailwave COMPONENT program)
