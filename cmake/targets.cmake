set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
# The newest that nvcc 12.5 to 13.0 have. So include/, and what a .cu file includes, stay C++20.
set(CMAKE_CUDA_STANDARD 20)
set(CMAKE_CUDA_STANDARD_REQUIRED ON)
set(CMAKE_CUDA_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib/tailwave")

# The libraries also go into other people's processes, where they must export nothing.
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_CUDA_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)

# An installed tailwave needs only the driver and the C library.
add_link_options(-static-libstdc++ LINKER:--as-needed)
# nvcc's host compiler can be an older GCC, whose libraries must not be those that are linked.
set(CMAKE_CUDA_LINKER_PREFERENCE 0)
cmake_path(GET CUDA_cudart_static_LIBRARY PARENT_PATH CMAKE_CUDA_IMPLICIT_LINK_DIRECTORIES)
cmake_path(GET CUDA_cupti_LIBRARY PARENT_PATH cupti_folder)
set(CMAKE_INSTALL_RPATH "$ORIGIN/../lib/tailwave;$ORIGIN;${cupti_folder}")
set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON)
# Otherwise CMake pads the path with empty entries, which stand for the current folder.
set(CMAKE_BUILD_WITH_INSTALL_RPATH ON)

add_library(tailwave_warnings INTERFACE)
target_compile_options(tailwave_warnings INTERFACE
  "$<$<COMPILE_LANGUAGE:CXX>:-Wall;-Wextra;-Wpedantic;-Wshadow;-Wconversion;-Wno-sign-conversion>"
  # Designated initialisers leave out the members that keep their defaults.
  "$<$<COMPILE_LANGUAGE:CXX>:-Wno-missing-field-initializers>"
  "$<$<COMPILE_LANGUAGE:CUDA>:-Xcompiler=-Wall,-Wextra,-Wno-missing-field-initializers>")
if(TAILWAVE_WERROR)
  target_compile_options(tailwave_warnings INTERFACE
    "$<$<COMPILE_LANGUAGE:CXX>:-Werror>"
    "$<$<COMPILE_LANGUAGE:CUDA>:-Werror=all-warnings;-Xcompiler=-Werror>")
endif()

if(TAILWAVE_SANITIZE)
  set(sanitizing "-fsanitize=${TAILWAVE_SANITIZE};-fno-sanitize-recover=all")
  add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:${sanitizing}>")
  add_link_options("$<$<LINK_LANGUAGE:CXX>:${sanitizing}>")
endif()

# tailwave_library(NAME SOURCE... LINKS LIBRARY... [PRIVATE LIBRARY...]): a folder's static library.
function(tailwave_library name)
  cmake_parse_arguments(PARSE_ARGV 1 library "" "" LINKS)
  add_library(${name} STATIC ${library_UNPARSED_ARGUMENTS})
  target_include_directories(${name} PUBLIC "${PROJECT_SOURCE_DIR}/src" "${PROJECT_SOURCE_DIR}")
  target_link_libraries(${name} PUBLIC ${library_LINKS} PRIVATE tailwave_warnings)
endfunction()

# tailwave_cuda_program(NAME SOURCE): a program that GPU tests run, and that is packed with them.
function(tailwave_cuda_program name source)
  add_executable(${name} ${source})
  target_include_directories(${name} PRIVATE "${PROJECT_SOURCE_DIR}/include")
  target_link_libraries(${name} PRIVATE CUDA::cudart_static tailwave_warnings)
  # That linker adds the sanitizers' runtime, which a sanitized injection needs in its host.
  set_target_properties(${name} PROPERTIES LINKER_LANGUAGE CXX)
  set_property(GLOBAL APPEND PROPERTY TAILWAVE_GPU_TEST_PROGRAMS ${name})
endfunction()
