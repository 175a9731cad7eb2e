tailwave_library(tailwave_runner
  blocks.cpp
  disturbance.cu
  environment.cpp
  gate.cu
  graph.cpp
  repetitions.cpp
  sampler.cpp
  streams.cpp
  timing.cpp
  tracing.cpp
  trial.cpp
  watch.cpp
  LINKS tailwave_cupti tailwave_schedule tailwave_verdict CUDA::cudart_static)
