tailwave_library(tailwave_verdict
  alternatives.cpp
  evaluation.cpp
  gain.cpp
  row_figures.cpp
  verdict.cpp)
target_link_libraries(tailwave_verdict PUBLIC tailwave_causes)
