tailwave_library(tailwave_render
  chart.cpp
  csv.cpp
  markdown.cpp
  svg.cpp
  table.cpp
  terminal.cpp
  timeline.cpp
  LINKS tailwave_trace)
