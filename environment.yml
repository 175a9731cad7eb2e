# The compiler and the libraries, with no root. scripts/setup creates this in .deps/tools.
# What is built with it runs from glibc 2.28 on.
name: tailwave
channels:
  - conda-forge
  - nodefaults
dependencies:
  - gxx >=16
  - sysroot_linux-64 2.28
  - cmake >=4.4
  - ninja
  - pkg-config
  - patchelf
  - wheel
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
