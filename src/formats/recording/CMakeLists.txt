tailwave_library(tailwave_recording
  recording.cpp
  recording_encoder.cpp
  LINKS tailwave_trace)
