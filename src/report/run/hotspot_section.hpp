#pragma once

#include "report/render/markdown.hpp"
#include "tailwave/result.hpp"

namespace tailwave {

/// What a replay captured, and how it compares with the program.
void add_hotspot(Markdown& page, const Experiment& experiment);

}  // namespace tailwave
