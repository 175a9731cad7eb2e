cmake_minimum_required(VERSION 4.4)
project(tailwave VERSION 0.2.0 LANGUAGES CXX
  DESCRIPTION "Will this GPU hotspot run faster on several CUDA streams, by how much, and why?")

if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 16)
  message(FATAL_ERROR "tailwave needs GCC 16 or later, and ${CMAKE_CXX_COMPILER} is "
    "${CMAKE_CXX_COMPILER_VERSION}. Delete the build folder, and name a later one in CXX.")
endif()

option(TAILWAVE_TESTS "Build the tests, examples and benchmarks" ON)
option(TAILWAVE_WERROR "Treat compiler warnings as errors" OFF)
set(TAILWAVE_SANITIZE "" CACHE STRING "Sanitizers for the C++ code, as -fsanitize takes them")

include(cmake/dependencies.cmake)
include(cmake/targets.cmake)

# By layer. A folder uses only those before it.
foreach(folder
    src/base src/trace src/schedule src/capture src/plan
    src/analysis/timeline src/analysis/causes src/analysis/estimate src/analysis/verdict
    src/analysis/compare src/analysis
    src/formats/common src/formats/kineto src/formats/nsys src/formats/perfetto
    src/formats/recording src/formats/run src/formats/capture
    src/report/render src/report/common src/report/analyze src/report/costs src/report/run
    src/report/compare src/report/history
    src/process src/store cupti workloads src/runner src/stage src/survey src/replay
    src/costs src/sweep
    src/inject src/inject/capture src/inject/trace src/profile src/cli)
  add_subdirectory(${folder})
endforeach()

if(TAILWAVE_TESTS)
  enable_testing()
  add_subdirectory(examples)
  add_subdirectory(bench)
  add_subdirectory(tests)
endif()

include(cmake/package.cmake)
