#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace tailwave {

using Address = std::uint64_t;

/// The unit in which GPU memory is mapped, and so in which tasks can share it.
inline constexpr Address page_bytes = Address{2} << 20;

/// Half-open.
struct Extent {
  Address begin = 0;
  Address end = 0;

  Address bytes() const { return end - begin; }
  auto operator<=>(const Extent&) const = default;
};

/// Positions of pages in a mirror, ascending.
using Slots = std::vector<int>;

Slots set_union(const Slots& a, const Slots& b);
Slots set_difference(const Slots& a, const Slots& b);
Slots set_intersection(const Slots& a, const Slots& b);

/// A move changes only the upper half of a pointer.
inline constexpr Address window_bytes = Address{1} << 32;

/// Where the pages that a hotspot touches lie in a mirror. Differences of pointers and alignment
/// hold. So does an int whose padding, left uninitialised, makes it look like a pointer.
class PageMap {
 public:
  explicit PageMap(std::span<const Extent> extents);

  /// Most slots are unused, and a stray access to one faults.
  int size() const { return static_cast<int>(windows_.size() * (window_bytes / page_bytes)); }
  Slots slots_of(std::span<const Extent> extents) const;

  /// Where a pointer into an extent, or just past its end, lies in a mirror.
  Address offset_of(Address pointer) const;

  /// `words` with those at `pointers` moved into the mirror at `base`, a multiple of
  /// window_bytes.
  std::vector<std::uint64_t> relocate(std::vector<std::uint64_t> words,
                                      std::span<const int> pointers, Address base) const;

 private:
  std::vector<Address> windows_;  ///< The upper halves that occur, ascending.
};

}  // namespace tailwave
