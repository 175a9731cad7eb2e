#pragma once

#include <string>
#include <vector>

#include "analysis/compare/comparison.hpp"
#include "report/render/table.hpp"

namespace tailwave {

/// comparison.csv. People see each row's times, change and cause.
Table comparison_table(const std::vector<ComparedRow>& rows);

/// A test case for each row, and one for the share of inconclusive rows.
std::string to_junit(const Comparison& comparison, const std::string& verdict);

}  // namespace tailwave
