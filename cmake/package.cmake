# The component "program" is what users install. "gpu-tests" adds what checks it on a GPU.
get_property(injections GLOBAL PROPERTY TAILWAVE_INJECTIONS)
install(TARGETS tailwave ${injections} RUNTIME_DEPENDENCY_SET libraries
  RUNTIME COMPONENT program LIBRARY DESTINATION lib/tailwave COMPONENT program)
install(TARGETS tailwave-replayer RUNTIME_DEPENDENCY_SET libraries
  RUNTIME DESTINATION lib/tailwave COMPONENT program)
set(system_libraries "^ld-linux" "^lib(c|m|dl|rt|util|pthread|gcc_s)\\.so")
install(RUNTIME_DEPENDENCY_SET libraries DESTINATION lib/tailwave COMPONENT program
  PRE_EXCLUDE_REGEXES ${system_libraries})
install(DIRECTORY examples DESTINATION share/tailwave COMPONENT program
  REGEX "/examples/CMakeLists.txt$" EXCLUDE PATTERN __pycache__ EXCLUDE)

install(FILES LICENSE CHANGELOG.md DESTINATION share/tailwave COMPONENT program)
install(DIRECTORY licenses DESTINATION share/tailwave COMPONENT program)

# Workload files need these, and build/ is laid out as an installation is.
install(DIRECTORY include/ TYPE INCLUDE COMPONENT program)
install(FILES cmake/tailwave-config.cmake DESTINATION lib/cmake/tailwave COMPONENT program)
file(CREATE_LINK "${PROJECT_SOURCE_DIR}/include" "${PROJECT_BINARY_DIR}/include" SYMBOLIC)
configure_file(cmake/tailwave-config.cmake lib/cmake/tailwave/tailwave-config.cmake COPYONLY)

if(TAILWAVE_TESTS)
  get_property(gpu_test_programs GLOBAL PROPERTY TAILWAVE_GPU_TEST_PROGRAMS)
  get_property(gpu_test_files GLOBAL PROPERTY TAILWAVE_GPU_TEST_FILES)
  install(TARGETS ${gpu_test_programs} RUNTIME_DEPENDENCY_SET test_libraries
    DESTINATION bin COMPONENT gpu-tests EXCLUDE_FROM_ALL)
  install(RUNTIME_DEPENDENCY_SET test_libraries DESTINATION lib/tailwave
    COMPONENT gpu-tests EXCLUDE_FROM_ALL PRE_EXCLUDE_REGEXES ${system_libraries})
  install(PROGRAMS ${gpu_test_files} TYPE BIN COMPONENT gpu-tests EXCLUDE_FROM_ALL)
endif()

# What makes a wheel of the package. CUPTI may be any of its major version, as PyTorch and JAX pin
# theirs. The sanitizer library has to match the patches that were compiled for it.
set(cuda ${CUDAToolkit_VERSION_MAJOR})
if(cuda EQUAL 12)
  set(wheel_needs "nvidia-cuda-cupti-cu12>=12.4" "nvidia-cuda-sanitizer-api-cu12==12.9.*")
else()
  set(wheel_needs "nvidia-cuda-cupti==${cuda}.*"
    "nvidia-cuda-sanitizer-api==${cuda}.${CUDAToolkit_VERSION_MINOR}.*")
endif()
list(TRANSFORM wheel_needs PREPEND "Requires-Dist: ")
list(JOIN wheel_needs "\n" wheel_needs)
file(REMOVE_RECURSE "${PROJECT_BINARY_DIR}/wheel-files")
foreach(file METADATA WHEEL entry_points.txt)
  configure_file(packaging/${file}.in
    wheel-files/tailwave-${PROJECT_VERSION}+cu${cuda}.dist-info/${file} @ONLY)
endforeach()

set(CPACK_GENERATOR TGZ)
set(CPACK_PACKAGE_FILE_NAME tailwave)
set(CPACK_STRIP_FILES ON)
set(CPACK_ARCHIVE_COMPONENT_INSTALL ON)
set(CPACK_COMPONENTS_GROUPING ALL_COMPONENTS_IN_ONE)
set(CPACK_COMPONENT_INCLUDE_TOPLEVEL_DIRECTORY ON)
set(CPACK_COMPONENTS_ALL program)
include(CPack)
