#pragma once

namespace tailwave {

/// In GPU memory: a hash table of the pages that a kernel has touched, with three bits a byte.
struct AccessTable {
  enum Plane : unsigned char { read, written, updated };
  static constexpr unsigned long long planes = 3;
  static constexpr unsigned long long page_lines = 256;

  unsigned long long* keys;  ///< A page's number plus 1, or 0.
  unsigned long long* bits;  ///< For each slot and plane, a word for each line.
  unsigned* used;
  unsigned slots;  ///< A power of two.
  unsigned used_count;
  unsigned full;
  unsigned run_count;
};

}  // namespace tailwave
