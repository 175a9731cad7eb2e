#pragma once

#include <string>
#include <string_view>

#include "report/render/table.hpp"

namespace tailwave {

/// Aligned columns of plain text.
std::string to_terminal(const Table& table);

/// A paragraph, wrapped to 100 columns and indented.
std::string wrapped(std::string_view text, int indent = 0);

}  // namespace tailwave
