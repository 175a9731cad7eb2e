#pragma once

#include "report/render/markdown.hpp"
#include "tailwave/result.hpp"

namespace tailwave {

/// One sentence: when and on what a run was measured.
std::string origin_sentence(const Run& run);

/// For a run that ended early.
std::string stopped_text(const Run& run);

/// The closing section of a report: GPU, driver, settings and the command line.
void add_origin(Markdown& page, const Run& run);

}  // namespace tailwave
