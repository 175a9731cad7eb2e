#pragma once

#include <ranges>
#include <string_view>

#include "tailwave/parameters.hpp"

namespace tailwave {

/// The inverse of Arguments::joined(). Empty parts are left out.
inline Arguments parse_params(std::string_view text) {
  Arguments params;
  for (const auto piece : std::views::split(text, ';')) {
    const std::string part(piece.begin(), piece.end());
    if (const std::size_t equals = part.find('='); equals != std::string::npos) {
      params.values.push_back({part.substr(0, equals), part.substr(equals + 1)});
    }
  }
  return params;
}

}  // namespace tailwave
