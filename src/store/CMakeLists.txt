tailwave_library(tailwave_store
  join_shards.cpp
  journal.cpp
  output_folder.cpp
  stored_runs.cpp
  LINKS tailwave_report_history Threads::Threads)
target_compile_definitions(tailwave_store PUBLIC TAILWAVE_VERSION="${PROJECT_VERSION}")
