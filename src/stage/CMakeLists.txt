tailwave_library(tailwave_byte_table byte_table.cu LINKS tailwave_schedule CUDA::cudart_static)
tailwave_library(tailwave_stage
  launcher.cpp
  program_code.cpp
  program_memory.cpp
  stage.cpp
  LINKS tailwave_byte_table tailwave_capture_file tailwave_cupti)
