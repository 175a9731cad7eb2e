find_package(CUDAToolkit 12.5 REQUIRED)

# Machine code for Turing onward, and PTX of the oldest and the newest for GPUs that have none.
if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES AND NOT DEFINED ENV{CUDAARCHS})
  if(CUDAToolkit_VERSION VERSION_GREATER_EQUAL 12.8)
    set(architectures 75 80-real 90-real 100-real 120)
  else()
    set(architectures 75 80-real 90)
  endif()
  set(CMAKE_CUDA_ARCHITECTURES "${architectures}" CACHE STRING "GPU architectures to compile for")
endif()
set(CMAKE_CUDA_COMPILER "${CUDAToolkit_NVCC_EXECUTABLE}" CACHE FILEPATH "The CUDA compiler")
enable_language(CUDA)

# Full toolkits and conda have the Compute Sanitizer library. For others, scripts/setup fetches it.
set(sanitizer_places HINTS "${PROJECT_SOURCE_DIR}/.deps/sanitizer"
  "${CUDAToolkit_ROOT}/compute-sanitizer" "${CUDAToolkit_BIN_DIR}/../compute-sanitizer")
find_path(TAILWAVE_SANITIZER_INCLUDE sanitizer_patching.h ${sanitizer_places}
  PATH_SUFFIXES include REQUIRED)
find_library(TAILWAVE_SANITIZER_LIBRARY sanitizer-public ${sanitizer_places}
  PATH_SUFFIXES lib REQUIRED)

find_package(Boost 1.74 REQUIRED CONFIG)
find_package(CLI11 2.1 REQUIRED)
find_package(fmt 9 REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(isal REQUIRED IMPORTED_TARGET libisal)
pkg_check_modules(libdw REQUIRED IMPORTED_TARGET libdw)
find_package(SQLite3 REQUIRED)
find_package(Threads REQUIRED)

# Headers only: toml++'s shared library would bring a second libstdc++ into the program.
find_package(tomlplusplus 3.3 REQUIRED)
add_library(tailwave_toml INTERFACE)
target_include_directories(tailwave_toml SYSTEM INTERFACE
  $<TARGET_PROPERTY:tomlplusplus::tomlplusplus,INTERFACE_INCLUDE_DIRECTORIES>)

# RapidJSON's package names its folder in one of two ways, and often defines no target.
find_package(RapidJSON REQUIRED)
add_library(tailwave_rapidjson INTERFACE)
target_include_directories(tailwave_rapidjson SYSTEM INTERFACE
  ${RapidJSON_INCLUDE_DIRS} ${RAPIDJSON_INCLUDE_DIRS})
# Version 1.1.0 has an ill-formed template that is never used, and compilers reject it.
target_compile_options(tailwave_rapidjson INTERFACE
  "$<$<CXX_COMPILER_ID:GNU>:-Wno-template-body>"
  "$<$<CXX_COMPILER_ID:Clang>:-fdelayed-template-parsing;-Wno-delayed-template-parsing-in-cxx20>")
if(TAILWAVE_SANITIZE)
  target_compile_options(tailwave_rapidjson INTERFACE
    "-fsanitize-ignorelist=${CMAKE_CURRENT_LIST_DIR}/rapidjson-ignores.txt")
endif()
