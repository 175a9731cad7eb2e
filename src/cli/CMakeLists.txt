tailwave_library(tailwave_cli
  output_folder.cpp)
target_link_libraries(tailwave_cli PUBLIC tailwave_report)

add_executable(tailwave
  main.cpp)
target_link_libraries(tailwave PRIVATE tailwave_cli CLI11::CLI11 tailwave_warnings)
target_compile_definitions(tailwave PRIVATE
  TAILWAVE_VERSION="${PROJECT_VERSION}" TAILWAVE_DESCRIPTION="${PROJECT_DESCRIPTION}")
# Parsing options takes no time, and optimising CLI11 takes most of a build.
target_compile_options(tailwave PRIVATE -O0)
