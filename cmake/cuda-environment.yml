# A CUDA toolkit that suits the driver, with no root. scripts/setup creates this in .deps/conda.
name: tailwave-cuda
channels:
  - conda-forge
  - nodefaults
dependencies:
  - cuda-version >=12.5,!=13.0  # This channel's 13.0 has no CUPTI.
  - cuda-nvcc-impl
  - cuda-cudart-dev
  - cuda-cudart-static
  - cuda-cupti-dev
  - cuda-nvtx-dev
  - cuda-sanitizer-api >=12.9  # Earlier ones cannot see bulk stores.
