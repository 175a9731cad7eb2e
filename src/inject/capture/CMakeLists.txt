tailwave_injection(tailwave-replay
  capture_session.cpp
  replay_channel.cpp
  replay_entry.cpp
  takeover.cpp)
target_link_libraries(tailwave-replay PRIVATE tailwave_process tailwave_replay)
