tailwave_library(tailwave_causes
  barriers.cpp
  causes.cpp
  host.cpp
  pricing.cpp
  stalls.cpp)
target_link_libraries(tailwave_causes PUBLIC tailwave_timeline)
