add_subdirectory(common)
add_subdirectory(kineto)
add_subdirectory(nsys)
add_subdirectory(perfetto)
add_subdirectory(recording)
add_subdirectory(run)

tailwave_library(tailwave_formats trace_file.cpp)
target_link_libraries(tailwave_formats PUBLIC tailwave_kineto tailwave_nsys tailwave_recording)
