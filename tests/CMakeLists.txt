find_package(GTest REQUIRED)
find_package(rapidcheck REQUIRED)
include(GoogleTest)

add_library(tailwave_test_support STATIC
  support/csv_rows.cpp
  support/program.cpp)
target_include_directories(tailwave_test_support PUBLIC "${CMAKE_CURRENT_SOURCE_DIR}")
target_link_libraries(tailwave_test_support PUBLIC
  tailwave_base tailwave_warnings GTest::gmock GTest::gtest_main rapidcheck)
target_compile_definitions(tailwave_test_support PUBLIC
  TAILWAVE_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
# Tests are many and short: compiling them takes far longer than running them.
target_compile_options(tailwave_test_support PUBLIC "$<$<COMPILE_LANGUAGE:CXX>:-O0>")

# tailwave_test(NAME SOURCE... LINKS LIBRARY... [RUNS PROGRAM...]): a GoogleTest program for one
# folder. It lies in bin/, beside the programs that it runs.
function(tailwave_test name)
  cmake_parse_arguments(PARSE_ARGV 1 test "" "" "LINKS;RUNS")
  add_executable(${name} ${test_UNPARSED_ARGUMENTS})
  target_link_libraries(${name} PRIVATE tailwave_test_support ${test_LINKS})
  if(test_RUNS)
    add_dependencies(${name} ${test_RUNS})
  endif()
  gtest_discover_tests(${name} DISCOVERY_MODE PRE_TEST
    PROPERTIES ENVIRONMENT "RC_PARAMS=seed=1" TIMEOUT 300)
endfunction()

tailwave_test(base-tests
  base/quantity_test.cpp
  base/statistics_test.cpp
  base/text_test.cpp
  LINKS tailwave_base)
tailwave_test(trace-tests
  trace/call_table_test.cpp
  trace/kernel_name_test.cpp
  trace/loop_finder_test.cpp
  trace/trace_builder_test.cpp
  LINKS tailwave_trace)
tailwave_test(schedule-tests
  schedule/assignment_test.cpp
  schedule/bytes_test.cpp
  schedule/dependence_graph_test.cpp
  schedule/list_schedule_test.cpp
  schedule/step_order_test.cpp
  LINKS tailwave_schedule)
set(cubin "${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/hidden_accesses.cubin")
add_custom_command(OUTPUT "${cubin}" DEPENDS programs/hidden_accesses.cu VERBATIM
  COMMAND "${CMAKE_CUDA_COMPILER}" --cubin -arch=sm_90 -Werror=all-warnings -o "${cubin}"
    "${CMAKE_CURRENT_SOURCE_DIR}/programs/hidden_accesses.cu")
tailwave_test(capture-tests
  capture/capture_plan_test.cpp
  capture/capture_test.cpp
  capture/program_times_test.cpp
  "${cubin}"
  LINKS tailwave_capture)
tailwave_test(plan-tests
  plan/forks_test.cpp
  LINKS tailwave_plan)
tailwave_test(capture-file-tests
  formats/capture/capture_file_test.cpp
  LINKS tailwave_capture_file RUNS tailwave)
tailwave_test(timeline-tests
  analysis/timeline/block_slots_test.cpp
  analysis/timeline/overlap_test.cpp
  analysis/timeline/waves_test.cpp
  LINKS tailwave_timeline)
tailwave_test(causes-tests
  analysis/causes/causes_test.cpp
  LINKS tailwave_causes)
tailwave_test(verdict-tests
  analysis/verdict/gain_test.cpp
  analysis/verdict/verdict_test.cpp
  LINKS tailwave_verdict)
tailwave_test(compare-tests
  analysis/compare/comparison_test.cpp
  LINKS tailwave_compare)
tailwave_test(analysis-tests
  analysis/device_analysis_test.cpp
  LINKS tailwave_analysis)
tailwave_test(kineto-tests
  formats/kineto/kineto_test.cpp
  LINKS tailwave_kineto RUNS tailwave)
tailwave_test(nsys-tests
  formats/nsys/nsys_test.cpp
  LINKS SQLite3::SQLite3 RUNS tailwave)
tailwave_test(perfetto-tests
  formats/perfetto/perfetto_test.cpp
  LINKS tailwave_perfetto)
tailwave_test(run-json-tests
  formats/run/run_json_test.cpp
  LINKS tailwave_report_run)
tailwave_test(render-tests
  report/render/spreadsheet_test.cpp
  report/render/writers_test.cpp
  LINKS tailwave_render tailwave_run_json RUNS tailwave)
tailwave_test(costs-report-tests
  report/costs/costs_report_test.cpp
  LINKS tailwave_report_run RUNS tailwave)
tailwave_test(run-report-tests
  report/run/remedies_test.cpp
  report/run/run_report_test.cpp
  LINKS tailwave_sweep RUNS tailwave)
tailwave_test(process-tests
  process/child_test.cpp
  LINKS tailwave_process)
tailwave_test(store-tests
  store/output_folder_test.cpp
  store/recorded_comparisons_test.cpp
  LINKS tailwave_store)
tailwave_test(cupti-tests
  cupti/decoder_test.cpp
  cupti/driver_functions_test.cpp
  cupti/recorder_test.cpp
  LINKS tailwave_cupti CUDA::cudart_static RUNS tailwave cupti-host old-cupti new-cupti)
tailwave_test(runner-tests
  runner/repetitions_test.cpp
  runner/sampler_test.cpp
  runner/watch_test.cpp
  LINKS tailwave_runner)
tailwave_test(replay-tests
  replay/planned_step_test.cpp
  replay/recorded_surveys_test.cpp
  LINKS tailwave_compare tailwave_plan tailwave_replay tailwave_report_run)
tailwave_test(costs-tests
  costs/bench_test.cpp
  LINKS tailwave_costs tailwave_report_costs)
tailwave_test(sweep-tests
  sweep/shard_test.cpp
  sweep/workload_file_test.cpp
  LINKS tailwave_sweep RUNS tailwave)
tailwave_test(trace-log-tests
  inject/trace/recording_test.cpp
  inject/trace/trace_log_test.cpp
  LINKS tailwave_trace_log)
tailwave_test(profile-tests
  profile/trace_files_test.cpp
  LINKS SQLite3::SQLite3 RUNS tailwave)
tailwave_test(cli-tests
  cli/analyze_test.cpp
  cli/compare_test.cpp
  cli/config_file_test.cpp
  cli/costs_usage_test.cpp
  cli/limits_test.cpp
  cli/manual_test.cpp
  cli/real_traces_test.cpp
  cli/replay_usage_test.cpp
  cli/run_usage_test.cpp
  cli/survival_test.cpp
  cli/trace_usage_test.cpp
  LINKS tailwave_capture_file tailwave_costs tailwave_profile tailwave_sweep SQLite3::SQLite3
  RUNS tailwave hotspots stand-in)
tailwave_test(project-tests
  cmake/toolkit_test.cpp
  examples/regression_gate_test.cpp)
target_compile_definitions(project-tests PRIVATE TAILWAVE_CMAKE="${CMAKE_COMMAND}")
target_compile_definitions(sweep-tests PRIVATE
  TAILWAVE_NVCC="${CMAKE_CUDA_COMPILER}" TAILWAVE_CMAKE="${CMAKE_COMMAND}")
if(TAILWAVE_SANITIZE)
  target_compile_definitions(cli-tests PRIVATE TAILWAVE_SANITIZED)
endif()

add_executable(stand-in programs/stand_in.cpp)
target_link_libraries(stand-in PRIVATE tailwave_trace_log tailwave_warnings)
add_executable(cupti-host programs/cupti_host.cpp)
target_link_libraries(cupti-host PRIVATE tailwave_warnings ${CMAKE_DL_LIBS})
foreach(age old new)
  add_library(${age}-cupti SHARED programs/fake_cupti.cpp)
  target_include_directories(${age}-cupti SYSTEM PRIVATE
    $<TARGET_PROPERTY:CUDA::cupti,INTERFACE_INCLUDE_DIRECTORIES> ${CUDAToolkit_INCLUDE_DIRS})
  target_link_libraries(${age}-cupti PRIVATE tailwave_warnings)
  target_link_options(${age}-cupti PRIVATE LINKER:--default-symver)
  set_target_properties(${age}-cupti PROPERTIES
    OUTPUT_NAME cupti SOVERSION ${CUDAToolkit_VERSION_MAJOR} CXX_VISIBILITY_PRESET default
    LIBRARY_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}/${age}-cupti")
endforeach()
target_compile_definitions(new-cupti PRIVATE SELECTS_CALLS)
target_compile_definitions(cupti-tests PRIVATE
  TAILWAVE_OLD_CUPTI="$<TARGET_FILE:old-cupti>" TAILWAVE_NEW_CUPTI="$<TARGET_FILE:new-cupti>")
tailwave_cuda_program(hotspots programs/hotspots.cu)
tailwave_cuda_program(dependences programs/dependences.cu)
tailwave_cuda_program(random-graph programs/random_graph.cu)
tailwave_cuda_program(print-survey programs/print_survey.cpp)
target_link_libraries(print-survey PRIVATE tailwave_replay)
tailwave_cuda_program(steps programs/steps.cu)
foreach(program dependences hotspots steps)
  # For source lines. Packing strips a target, but not a file that is copied over it afterwards.
  target_compile_options(${program} PRIVATE -g)
  set_property(GLOBAL APPEND PROPERTY TAILWAVE_GPU_TEST_FILES "$<TARGET_FILE:${program}>")
endforeach()
tailwave_cuda_program(stalls programs/stalls.cu)
tailwave_cuda_program(endings programs/endings.cu)
file(MAKE_DIRECTORY "${CMAKE_RUNTIME_OUTPUT_DIRECTORY}")  # Or the copy would take its name.
foreach(file examples/four_branches.py tests/programs/frameworks.py)
  configure_file("${PROJECT_SOURCE_DIR}/${file}" "${CMAKE_RUNTIME_OUTPUT_DIRECTORY}" COPYONLY)
  set_property(GLOBAL APPEND PROPERTY TAILWAVE_GPU_TEST_FILES "${PROJECT_SOURCE_DIR}/${file}")
endforeach()

# These also run under ThreadSanitizer. The program has a CUPTI of its own, and links few libraries.
add_executable(thread-tests
  cupti/recorder_threads_test.cpp
  formats/nsys/nsys_threads_test.cpp)
target_link_libraries(thread-tests PRIVATE
  tailwave_nsys tailwave_trace_log tailwave_warnings GTest::gtest_main)
target_compile_definitions(thread-tests PRIVATE TAILWAVE_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
gtest_discover_tests(thread-tests DISCOVERY_MODE PRE_TEST
  PROPERTIES TIMEOUT 300 LABELS thread-tests)

add_subdirectory(fuzz)

# These need no file of the source tree, so that they can be packed and run elsewhere.
tailwave_test(gpu-tests
  gpu/costs_test.cpp
  gpu/dependence_test.cpp
  gpu/faults_test.cpp
  gpu/known_answers_test.cpp
  gpu/leaks_test.cpp
  gpu/plan_test.cpp
  gpu/replay_test.cpp
  gpu/sweep_test.cpp
  gpu/tail_test.cpp
  gpu/trace_test.cpp
  LINKS tailwave_capture_file tailwave_sweep RUNS tailwave)
get_property(examples GLOBAL PROPERTY TAILWAVE_GPU_TEST_PROGRAMS)
add_dependencies(gpu-tests ${examples})
set_property(GLOBAL APPEND PROPERTY TAILWAVE_GPU_TEST_PROGRAMS gpu-tests)
