tailwave_library(tailwave_cupti
  buffers.cpp
  decoder.cpp
  driver.cpp
  recorder.cpp)
target_link_libraries(tailwave_cupti PUBLIC
  tailwave_trace CUDA::cupti Threads::Threads ${CMAKE_DL_LIBS})
