#pragma once

#include <string>
#include <vector>

#include "analysis/verdict/evaluation.hpp"
#include "report/render/markdown.hpp"

namespace tailwave {

/// If blocks were recorded: draws SMs against time into `path`, serial above several streams, and
/// sets the observed idle share beside the model's and the gain.
void add_tail(Markdown& page, const Evaluation& evaluation, const std::string& path);

}  // namespace tailwave
