tailwave_library(tailwave_cupti
  buffers.cpp
  decoder.cpp
  driver.cpp
  recorder.cpp
  LINKS tailwave_trace CUDA::cupti Threads::Threads ${CMAKE_DL_LIBS})
