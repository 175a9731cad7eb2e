#pragma once

#include <algorithm>
#include <cstdint>
#include <deque>
#include <limits>

#include "tailwave/record.hpp"

namespace tailwave {

/// Keeps the records of calls that any thread made while a chosen range was open. Correlation ids
/// rise through the process, so the ids at a range's two ends enclose its calls and their work.
class RangeFilter {
 public:
  void enter(std::uint32_t correlation) {
    if (open_++ == 0) {
      windows_.push_back({correlation, std::numeric_limits<std::uint32_t>::max()});
    }
    // Records arrive within seconds, and no program opens this many ranges in that time.
    if (windows_.size() > std::size_t{1} << 21) {
      windows_.pop_front();
    }
  }

  void leave(std::uint32_t correlation) {
    if (--open_ == 0) {
      windows_.back().last = correlation;
    }
  }

  bool inside() const { return open_ > 0; }

  /// Records that belong to no call are kept.
  bool keeps(const Record& record) const {
    const std::uint32_t correlation = std::visit(
        [](const auto& value) -> std::uint32_t {
          if constexpr (requires { value.correlation; }) {
            return value.correlation;
          }
          return 0;
        },
        record);
    const auto window = std::ranges::lower_bound(windows_, correlation, {}, &Window::last);
    return correlation == 0 || (window != windows_.end() && window->first <= correlation);
  }

 private:
  struct Window {
    std::uint32_t first;
    std::uint32_t last;
  };

  std::deque<Window> windows_;
  int open_ = 0;
};

}  // namespace tailwave
