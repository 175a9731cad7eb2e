tailwave_library(tailwave_formats_common
  byte_source.cpp
  file_content.cpp
  LINKS tailwave_base PRIVATE PkgConfig::isal)
