tailwave_library(tailwave_causes
  barriers.cpp
  causes.cpp
  host.cpp
  pricing.cpp
  stalls.cpp
  LINKS tailwave_timeline)
