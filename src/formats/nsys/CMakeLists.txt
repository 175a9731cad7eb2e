tailwave_library(tailwave_nsys
  database.cpp
  nsys.cpp
  nsys_devices.cpp
  nsys_tables.cpp)
target_link_libraries(tailwave_nsys PUBLIC tailwave_trace Threads::Threads PRIVATE SQLite::SQLite3)
