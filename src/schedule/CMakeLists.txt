tailwave_library(tailwave_schedule
  assignment.cpp
  bytes.cpp
  dependence_graph.cpp
  flow.cpp
  list_schedule.cpp
  renaming.cpp
  step_order.cpp
  LINKS tailwave_base)
