find_package(GTest REQUIRED)
find_package(rapidcheck REQUIRED)
include(GoogleTest)

add_library(tailwave_test_support STATIC
  support/csv_rows.cpp
  support/program.cpp)
target_include_directories(tailwave_test_support PUBLIC "${CMAKE_CURRENT_SOURCE_DIR}")
target_link_libraries(tailwave_test_support PUBLIC
  tailwave_cli tailwave_warnings GTest::gmock GTest::gtest_main rapidcheck)
target_compile_definitions(tailwave_test_support PUBLIC
  TAILWAVE_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
# Tests are many and short: compiling them takes far longer than running them.
target_compile_options(tailwave_test_support PUBLIC "$<$<COMPILE_LANGUAGE:CXX>:-O0>")

# tailwave_test(NAME SOURCE...): a GoogleTest program in bin/, beside the tailwave that it may run.
function(tailwave_test name)
  add_executable(${name} ${ARGN})
  target_link_libraries(${name} PRIVATE tailwave_test_support)
  add_dependencies(${name} tailwave)
  gtest_discover_tests(${name} DISCOVERY_MODE PRE_TEST
    PROPERTIES ENVIRONMENT "RC_PARAMS=seed=1" TIMEOUT 300)
endfunction()

tailwave_test(analyze-tests
  analysis/causes_test.cpp
  analysis/device_analysis_test.cpp
  base/kernel_name_test.cpp
  cli/analyze_test.cpp
  cli/real_traces_test.cpp
  formats/kineto_test.cpp
  formats/nsys_test.cpp)
target_link_libraries(analyze-tests PRIVATE SQLite::SQLite3)

tailwave_test(compare-tests
  analysis/comparison_test.cpp
  analysis/recorded_comparisons_test.cpp
  cli/compare_test.cpp
  cli/shard_test.cpp
  report/spreadsheet_test.cpp)

tailwave_test(core-tests
  analysis/assignment_test.cpp
  analysis/gain_test.cpp
  analysis/overlap_test.cpp
  analysis/statistics_test.cpp
  analysis/verdict_test.cpp
  analysis/waves_test.cpp
  base/quantity_test.cpp
  base/text_test.cpp
  base/trace_builder_test.cpp
  cli/output_folder_test.cpp
  report/writers_test.cpp)

tailwave_test(run-tests
  cli/run_usage_test.cpp
  cupti/decoder_test.cpp
  cupti/recorder_test.cpp
  formats/run_json_test.cpp
  report/run_report_test.cpp
  runner/repetitions_test.cpp
  runner/sampler_test.cpp
  runner/watch_test.cpp)

tailwave_test(release-tests
  cli/limits_test.cpp
  cli/manual_test.cpp
  cli/survival_test.cpp)
target_link_libraries(release-tests PRIVATE SQLite::SQLite3)
if(TAILWAVE_SANITIZE)
  target_compile_definitions(release-tests PRIVATE TAILWAVE_SANITIZED)
endif()

tailwave_test(costs-tests
  analysis/slots_test.cpp
  cli/costs_usage_test.cpp
  costs/bench_test.cpp
  report/costs_report_test.cpp
  report/remedies_test.cpp)

add_executable(stand-in programs/stand_in.cpp)
target_link_libraries(stand-in PRIVATE tailwave_inject tailwave_warnings)
tailwave_test(trace-tests
  cli/trace_usage_test.cpp
  inject/recording_test.cpp
  inject/trace_log_test.cpp)
target_link_libraries(trace-tests PRIVATE tailwave_inject)
add_dependencies(trace-tests stand-in)

tailwave_test(replay-tests
  cli/replay_usage_test.cpp
  cli/workload_file_test.cpp
  replay/call_accounting_test.cpp
  replay/dependence_test.cpp
  replay/page_map_test.cpp
  replay/program_times_test.cpp)
target_link_libraries(replay-tests PRIVATE tailwave_replay)
target_compile_definitions(replay-tests PRIVATE
  TAILWAVE_NVCC="${CMAKE_CUDA_COMPILER}" TAILWAVE_CMAKE="${CMAKE_COMMAND}")
add_dependencies(replay-tests hotspots)

tailwave_cuda_program(hotspots programs/hotspots.cu)
tailwave_cuda_program(endings programs/endings.cu)
file(MAKE_DIRECTORY "${CMAKE_RUNTIME_OUTPUT_DIRECTORY}")  # Or the copy would take its name.
foreach(file examples/four_branches.py tests/programs/frameworks.py)
  configure_file("${PROJECT_SOURCE_DIR}/${file}" "${CMAKE_RUNTIME_OUTPUT_DIRECTORY}" COPYONLY)
  set_property(GLOBAL APPEND PROPERTY TAILWAVE_GPU_TEST_FILES "${PROJECT_SOURCE_DIR}/${file}")
endforeach()

# These also run under ThreadSanitizer. The program has a CUPTI of its own, and links few libraries.
add_executable(thread-tests
  cupti/recorder_threads_test.cpp
  formats/nsys_threads_test.cpp)
target_link_libraries(thread-tests PRIVATE
  tailwave_formats tailwave_inject tailwave_warnings GTest::gtest_main)
target_compile_definitions(thread-tests PRIVATE TAILWAVE_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
gtest_discover_tests(thread-tests DISCOVERY_MODE PRE_TEST
  PROPERTIES TIMEOUT 300 LABELS thread-tests)

add_subdirectory(fuzz)

# These need no file of the source tree, so that they can be packed and run elsewhere.
tailwave_test(gpu-tests
  gpu/costs_test.cpp
  gpu/faults_test.cpp
  gpu/known_answers_test.cpp
  gpu/leaks_test.cpp
  gpu/replay_test.cpp
  gpu/sweep_test.cpp
  gpu/tail_test.cpp
  gpu/trace_test.cpp)
get_property(examples GLOBAL PROPERTY TAILWAVE_GPU_TEST_PROGRAMS)
add_dependencies(gpu-tests ${examples})
set_property(GLOBAL APPEND PROPERTY TAILWAVE_GPU_TEST_PROGRAMS gpu-tests)
