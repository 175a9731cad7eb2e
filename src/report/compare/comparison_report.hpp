#pragma once

#include <span>
#include <string>
#include <vector>

#include "analysis/compare/comparison.hpp"
#include "report/render/report.hpp"

namespace tailwave {

struct ComparisonOrigin {
  std::span<const Run> base;
  std::span<const Run> fresh;
  std::vector<std::string> notes;
  std::string command;
};

/// report.md is short enough for a pull request, however many rows there are.
Report render_comparison(const Comparison& comparison, const Tolerance& tolerance,
                         const ComparisonOrigin& origin, CsvStyle style);

}  // namespace tailwave
