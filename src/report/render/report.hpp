#pragma once

#include <string>
#include <vector>

#include "report/render/csv.hpp"

namespace tailwave {

struct File {
  std::string path;  ///< Relative to the output folder.
  std::string content;
};

/// What a command leaves behind.
struct Report {
  std::string terminal;
  std::vector<File> files;  ///< In the order of writing: report.md comes last.
  bool empty = false;       ///< It has only the reasons why there are no figures.
};

}  // namespace tailwave
