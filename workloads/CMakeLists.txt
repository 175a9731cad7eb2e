tailwave_library(tailwave_workloads
  builtin.cpp
  fma.cu
  grid.cpp
  pipeline.cu
  segmented.cu
  sort.cu
  spin.cu
  sums.cu
  thrust_sort.cu
  triad.cu
  LINKS tailwave_base CUDA::cudart_static)
