#pragma once

#include <string>
#include <vector>

#include "analysis/verdict/evaluation.hpp"
#include "report/render/markdown.hpp"

namespace tailwave {

/// Adds one experiment's verdict, tables and timeline to the page, with its pictures.
void add_experiment(Markdown& page, const Run& run, const Evaluation& evaluation);

/// Why figures are missing or less precise than asked: each reason once, with its rows.
std::vector<std::string> row_notes(const Evaluation& evaluation);

}  // namespace tailwave
