#pragma once

#include <fmt/format.h>
#include <unistd.h>

#include <string_view>

#include "base/text.hpp"

namespace tailwave {

/// Replaces the line on stderr, if that is a terminal.
inline void show_progress(std::string_view text) {
  if (isatty(STDERR_FILENO) != 0) {
    fmt::print(stderr, "\r\x1b[K{}", abridged(text, 79));
  }
}

}  // namespace tailwave
