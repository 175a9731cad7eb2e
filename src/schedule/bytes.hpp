#pragma once

#include <compare>
#include <cstdint>
#include <span>
#include <vector>

namespace tailwave {

using Address = std::uint64_t;

struct Extent {
  Address begin = 0;
  Address end = 0;

  Address size() const { return end - begin; }
  bool holds(Address address) const { return begin <= address && address < end; }
  auto operator<=>(const Extent&) const = default;
};

/// Sorted, with those that overlap or touch made one.
std::vector<Extent> merged(std::vector<Extent> extents);

/// The one that holds the address, or null. They must be sorted and disjoint.
const Extent* find_extent(std::span<const Extent> extents, Address address);

inline constexpr Address line_bytes = 64;
inline constexpr std::uint64_t whole_line = ~std::uint64_t{0};

/// A run of 64-byte lines, and the same bytes in each. So one channel of an image is one value.
struct Lines {
  static constexpr bool positional = true;

  Address begin = 0;
  Address end = 0;
  std::uint64_t mask = 0;  ///< Bit 0 is a line's first byte.

  bool operator==(const Lines&) const = default;
};

/// An exact set of bytes: sorted, disjoint, with no empty mask, and with like neighbours joined.
using Bytes = std::vector<Lines>;

/// `lines` must not begin before the end of `bytes`.
void append(Bytes& bytes, const Lines& lines);
/// The extent must not begin before the last byte of `bytes`.
void append(Bytes& bytes, const Extent& extent);

Bytes bytes_of(const Extent& extent);
Bytes bytes_of(const std::vector<Extent>& extents);

Bytes operator|(const Bytes& a, const Bytes& b);
Bytes operator&(const Bytes& a, const Bytes& b);
Bytes operator-(const Bytes& a, const Bytes& b);
Bytes united(std::vector<Bytes> sets);

/// From runs that are disjoint, in any order.
Bytes sorted(std::vector<Lines> runs);

Bytes within(const Bytes& bytes, const Extent& extent);
/// `distance` wraps around, so it can move them down.
Bytes shifted(const Bytes& bytes, Address distance);

std::int64_t count(const Lines& lines);
std::int64_t count(const Bytes& bytes);
/// From the first byte to the last.
Extent hull(const Bytes& bytes);

}  // namespace tailwave
