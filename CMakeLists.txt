# Asking for 3.25 trips a fault in FindCUDAToolkit of 3.25.1, which Debian 12 has.
cmake_minimum_required(VERSION 3.22)
project(tailwave VERSION 0.2.0 LANGUAGES CXX
  DESCRIPTION "Will this GPU hotspot run faster on several CUDA streams, by how much, and why?")

option(TAILWAVE_TESTS "Build the tests, examples and benchmarks" ON)
option(TAILWAVE_WERROR "Treat compiler warnings as errors" OFF)
set(TAILWAVE_SANITIZE "" CACHE STRING "Sanitizers for the C++ code, as -fsanitize takes them")

include(cmake/dependencies.cmake)
include(cmake/targets.cmake)

add_subdirectory(src/base)
add_subdirectory(src/trace)
add_subdirectory(src/schedule)
add_subdirectory(src/analysis)
add_subdirectory(src/formats)
add_subdirectory(src/report)
add_subdirectory(src/process)
add_subdirectory(src/store)
add_subdirectory(cupti)
add_subdirectory(workloads)
add_subdirectory(src/runner)
add_subdirectory(src/replay)
add_subdirectory(src/costs)
add_subdirectory(src/sweep)
add_subdirectory(src/profile)
add_subdirectory(src/inject)
add_subdirectory(src/cli)

if(TAILWAVE_TESTS)
  enable_testing()
  add_subdirectory(examples)
  add_subdirectory(bench)
  add_subdirectory(tests)
endif()

include(cmake/package.cmake)
