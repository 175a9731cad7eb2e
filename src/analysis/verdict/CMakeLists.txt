tailwave_library(tailwave_verdict
  alternatives.cpp
  evaluation.cpp
  gain.cpp
  row_figures.cpp
  verdict.cpp
  LINKS tailwave_causes)
