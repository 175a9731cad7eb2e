# The compiler that nvcc uses beside environment.yml, as it does not take GCC 16.
name: tailwave-nvcc-host
channels:
  - conda-forge
  - nodefaults
dependencies:
  - gxx 13.*  # CUDA 12.5 and 12.6 take no later one.
  - sysroot_linux-64 2.28
