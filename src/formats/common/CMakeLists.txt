tailwave_library(tailwave_formats_common byte_source.cpp
  LINKS tailwave_base PRIVATE PkgConfig::isal)
