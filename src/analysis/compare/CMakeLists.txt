tailwave_library(tailwave_compare
  comparison.cpp
  environments.cpp
  noise.cpp
  row_judgement.cpp
  row_times.cpp
  LINKS tailwave_verdict)
