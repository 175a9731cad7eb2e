#include "schedule/bytes.hpp"

#include <algorithm>
#include <bit>
#include <functional>
#include <limits>

namespace tailwave {
namespace {

Address line_of(Address address) { return address / line_bytes * line_bytes; }

/// `operation` makes one mask of two, and 0 of two zeros.
template <class Operation>
Bytes combine(std::span<const Lines> a, std::span<const Lines> b, Operation operation) {
  constexpr Address far = std::numeric_limits<Address>::max();
  Bytes result;
  for (Address at = 0; !a.empty() || !b.empty();) {
    Address next = far;
    const auto mask_here = [&](std::span<const Lines> runs) -> std::uint64_t {
      const bool inside = !runs.empty() && runs[0].begin <= at;
      next = std::min(next, runs.empty() ? far : inside ? runs[0].end : runs[0].begin);
      return inside ? runs[0].mask : 0;
    };
    const std::uint64_t mask = operation(mask_here(a), mask_here(b));
    append(result, Lines{at, next, mask});
    at = next;
    for (std::span<const Lines>* runs : {&a, &b}) {
      *runs = runs->subspan(!runs->empty() && runs->front().end == at ? 1 : 0);
    }
  }
  return result;
}

/// The runs of `bytes` that lie between the ends of `other`.
std::span<const Lines> near(const Bytes& bytes, const Bytes& other) {
  if (other.empty()) {
    return {};
  }
  const auto first = std::ranges::upper_bound(bytes, other.front().begin, {}, &Lines::end);
  return {first, std::ranges::lower_bound(first, bytes.end(), other.back().end, {}, &Lines::begin)};
}

void add_to_line(Bytes& bytes, Address line, std::uint64_t mask) {
  if (!bytes.empty() && bytes.back().end > line) {
    mask |= bytes.back().mask;
    bytes.back().end = line;
    bytes.resize(bytes.size() - (bytes.back().begin == line ? 1 : 0));
  }
  append(bytes, Lines{line, line + line_bytes, mask});
}

}  // namespace

std::vector<Extent> merged(std::vector<Extent> extents) {
  std::ranges::sort(extents);
  std::vector<Extent> result;
  for (const Extent& extent : extents) {
    if (!result.empty() && extent.begin <= result.back().end) {
      result.back().end = std::max(result.back().end, extent.end);
    } else {
      result.push_back(extent);
    }
  }
  return result;
}

const Extent* find_extent(std::span<const Extent> extents, Address address) {
  const auto found = std::ranges::upper_bound(extents, address, {}, &Extent::end);
  return found != extents.end() && found->holds(address) ? &*found : nullptr;
}

void append(Bytes& bytes, const Lines& lines) {
  if (lines.mask == 0 || lines.begin >= lines.end) {
    return;
  }
  if (!bytes.empty() && bytes.back().end == lines.begin && bytes.back().mask == lines.mask) {
    bytes.back().end = lines.end;
  } else {
    bytes.push_back(lines);
  }
}

void append(Bytes& bytes, const Extent& extent) {
  if (extent.begin >= extent.end) {
    return;
  }
  const Address first = line_of(extent.begin);
  const Address last = line_of(extent.end - 1);
  const std::uint64_t head = whole_line << (extent.begin - first);
  const std::uint64_t tail = whole_line >> (last + line_bytes - extent.end);
  add_to_line(bytes, first, first == last ? head & tail : head);
  if (first != last) {
    append(bytes, Lines{first + line_bytes, last, whole_line});
    append(bytes, Lines{last, last + line_bytes, tail});
  }
}

Bytes bytes_of(const Extent& extent) {
  Bytes bytes;
  append(bytes, extent);
  return bytes;
}

Bytes bytes_of(const std::vector<Extent>& extents) {
  Bytes bytes;
  for (const Extent& extent : merged(extents)) {
    append(bytes, extent);
  }
  return bytes;
}

Bytes operator|(const Bytes& a, const Bytes& b) { return combine(a, b, std::bit_or()); }

Bytes operator&(const Bytes& a, const Bytes& b) {
  return combine(near(a, b), near(b, a), std::bit_and());
}

Bytes operator-(const Bytes& a, const Bytes& b) {
  return combine(a, near(b, a), [](std::uint64_t x, std::uint64_t y) { return x & ~y; });
}

Bytes united(std::vector<Bytes> sets) {
  for (std::size_t step = 1; step < sets.size(); step *= 2) {
    for (std::size_t i = 0; i + step < sets.size(); i += 2 * step) {
      sets[i] = sets[i] | sets[i + step];
    }
  }
  return sets.empty() ? Bytes() : std::move(sets[0]);
}

Bytes sorted(std::vector<Lines> runs) {
  std::ranges::sort(runs, {}, &Lines::begin);
  Bytes bytes;
  for (const Lines& lines : runs) {
    append(bytes, lines);
  }
  return bytes;
}

Bytes within(const Bytes& bytes, const Extent& extent) { return bytes & bytes_of(extent); }

Bytes shifted(const Bytes& bytes, Address distance) {
  const auto inside = static_cast<int>(distance % line_bytes);
  Bytes low;
  Bytes high;
  for (const Lines& lines : bytes) {
    const Address begin = lines.begin + line_of(distance);
    const Address end = lines.end + line_of(distance);
    append(low, Lines{begin, end, lines.mask << inside});
    append(high, Lines{begin + line_bytes, end + line_bytes,
                       std::rotl(lines.mask, inside) ^ (lines.mask << inside)});
  }
  return high.empty() ? low : low | high;
}

std::int64_t count(const Lines& lines) {
  return static_cast<std::int64_t>((lines.end - lines.begin) / line_bytes) *
         std::popcount(lines.mask);
}

std::int64_t count(const Bytes& bytes) {
  std::int64_t total = 0;
  for (const Lines& lines : bytes) {
    total += count(lines);
  }
  return total;
}

Extent hull(const Bytes& bytes) {
  return bytes.empty() ? Extent()
                       : Extent{bytes.front().begin + std::countr_zero(bytes.front().mask),
                                bytes.back().end - std::countl_zero(bytes.back().mask)};
}

}  // namespace tailwave
