tailwave_library(tailwave_recording
  recording.cpp
  recording_encoder.cpp)
target_link_libraries(tailwave_recording PUBLIC tailwave_trace)
