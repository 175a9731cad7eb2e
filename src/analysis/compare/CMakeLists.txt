tailwave_library(tailwave_compare
  comparison.cpp
  environments.cpp
  noise.cpp
  row_judgement.cpp
  row_times.cpp)
target_link_libraries(tailwave_compare PUBLIC tailwave_verdict)
