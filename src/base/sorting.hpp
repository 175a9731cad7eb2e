#pragma once

#include <algorithm>

namespace tailwave {

/// A stable sort for what is usually in order already, as a trace's records are.
template <class Values, class Projection>
void sort_unless_sorted(Values& values, Projection key) {
  if (!std::ranges::is_sorted(values, {}, key)) {
    std::ranges::stable_sort(values, {}, key);
  }
}

}  // namespace tailwave
