tailwave_library(tailwave_nsys
  database.cpp
  nsys.cpp
  nsys_devices.cpp
  nsys_tables.cpp
  LINKS tailwave_trace Threads::Threads PRIVATE SQLite3::SQLite3)
