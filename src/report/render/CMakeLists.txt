tailwave_library(tailwave_render
  chart.cpp
  csv.cpp
  markdown.cpp
  svg.cpp
  table.cpp
  terminal.cpp
  timeline.cpp)
target_link_libraries(tailwave_render PUBLIC tailwave_trace)
