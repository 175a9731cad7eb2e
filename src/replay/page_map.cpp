#include "replay/page_map.hpp"

#include <algorithm>
#include <iterator>
#include <set>

namespace tailwave {

Slots set_union(const Slots& a, const Slots& b) {
  Slots either;
  std::ranges::set_union(a, b, std::back_inserter(either));
  return either;
}

Slots set_difference(const Slots& a, const Slots& b) {
  Slots first_only;
  std::ranges::set_difference(a, b, std::back_inserter(first_only));
  return first_only;
}

Slots set_intersection(const Slots& a, const Slots& b) {
  Slots both;
  std::ranges::set_intersection(a, b, std::back_inserter(both));
  return both;
}

PageMap::PageMap(std::span<const Extent> extents) {
  std::set<Address> windows;
  for (const Extent& extent : extents) {
    for (Address window = extent.begin / window_bytes; window <= extent.end / window_bytes;
         ++window) {
      windows.insert(window);
    }
  }
  windows_.assign(windows.begin(), windows.end());
}

Slots PageMap::slots_of(std::span<const Extent> extents) const {
  std::set<int> slots;
  for (const Extent& extent : extents) {
    for (Address page = extent.begin / page_bytes * page_bytes; page < extent.end;
         page += page_bytes) {
      slots.insert(static_cast<int>(offset_of(page) / page_bytes));
    }
  }
  return {slots.begin(), slots.end()};
}

Address PageMap::offset_of(Address pointer) const {
  const Address window =
      std::ranges::lower_bound(windows_, pointer / window_bytes) - windows_.begin();
  return (window * window_bytes) + (pointer % window_bytes);
}

std::vector<std::uint64_t> PageMap::relocate(std::vector<std::uint64_t> words,
                                             std::span<const int> pointers, Address base) const {
  for (const int index : pointers) {
    words.at(index) = base + offset_of(words[index]);
  }
  return words;
}

}  // namespace tailwave
