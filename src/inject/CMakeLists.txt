tailwave_library(tailwave_inject nvtx.cpp LINKS tailwave_cupti)

# tailwave_injection(NAME SOURCE...): a library that CUDA and NVTX load into a user's program.
function(tailwave_injection name)
  add_library(${name} MODULE ${ARGN})
  set(exports "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/exports.map")
  target_link_libraries(${name} PRIVATE tailwave_inject tailwave_warnings)
  target_link_options(${name} PRIVATE "LINKER:--version-script=${exports},-z,nodelete")
  set_property(TARGET ${name} APPEND PROPERTY LINK_DEPENDS "${exports}")
  set_property(GLOBAL APPEND PROPERTY TAILWAVE_INJECTIONS ${name})
endfunction()
