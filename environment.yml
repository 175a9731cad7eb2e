# Everything that building and testing need, with no root. scripts/setup creates it in .deps/conda.
name: tailwave
channels:
  - conda-forge
  - nodefaults
dependencies:
  - cuda-version >=12.5,!=13.0  # This channel's 13.0 has no CUPTI.
  - cuda-nvcc
  - cuda-cudart-dev
  - cuda-cudart-static
  - cuda-cupti-dev
  - cuda-nvtx-dev
  - cuda-sanitizer-api >=12.9  # Earlier ones cannot see bulk stores.
  - gxx >=12,<14  # For nvcc alone. CUDA 12.5 and 12.6 take no later one.
  - cmake >=4.4
  - ninja
  - pkg-config
  - cli11
  - elfutils
  - zlib  # This and the next are named in its pkg-config files.
  - liblzma-devel
  - fmt
  - isa-l
  - libboost-devel
  - libsqlite 3.48.*  # Later builds lack a soname, or bring ICU and treble the package.
  - rapidjson
  - tomlplusplus
  - gtest
  - gmock
  - rapidcheck
