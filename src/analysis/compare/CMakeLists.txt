tailwave_library(tailwave_compare
  comparison.cpp
  environments.cpp
  measurements.cpp
  noise.cpp
  row_judgement.cpp)
target_link_libraries(tailwave_compare PUBLIC tailwave_verdict)
