#pragma once

#include "survey/access_table.hpp"

namespace tailwave {

using Bits = unsigned long long;

template <class T>
__device__ __forceinline__ T fresh(const T& value) {
  return static_cast<const volatile T&>(value);
}

/// The page's bits, or null if the table is full.
__device__ __forceinline__ Bits* page_bits(AccessTable& table, Bits page) {
  constexpr int most_tries = 1024;
  constexpr int usual_tries = 16;
  const Bits key = page + 1;
  auto slot = static_cast<unsigned>((key * 0x9e3779b97f4a7c15) >> 32);
  for (int tries = 0; tries < most_tries && (tries < usual_tries || fresh(table.full) == 0);
       ++tries, ++slot) {
    slot &= table.slots - 1;
    Bits found = table.keys[slot];  // It may be an old 0, which the exchange corrects.
    found = found != 0 ? found : atomicCAS(table.keys + slot, 0, key);
    if (found == 0) {
      table.used[atomicAdd(&table.used_count, 1)] = slot;
    }
    if (found == 0 || found == key) {
      return table.bits + (Bits{slot} * AccessTable::planes * AccessTable::page_lines);
    }
  }
  table.full = 1;
  return nullptr;
}

/// A read or an update of what the kernel has written itself is no news.
__device__ __forceinline__ void note_access(AccessTable& table, Bits address, Bits bytes,
                                            AccessTable::Plane plane) {
  for (const Bits end = address + bytes; address < end; address = (address | 63) + 1) {
    const Bits line = address / 64;
    Bits* const page = page_bits(table, line / AccessTable::page_lines);
    if (page == nullptr) {
      return;
    }
    Bits* const words = page + (line % AccessTable::page_lines);
    Bits mask = (end - address < 64 ? (Bits{1} << (end - address)) - 1 : ~Bits{0})
                << (address % 64);
    mask &= ~fresh(words[AccessTable::written * AccessTable::page_lines]);
    if (Bits& word = words[plane * AccessTable::page_lines]; (mask & ~fresh(word)) != 0) {
      atomicOr(&word, mask);
    }
  }
}

}  // namespace tailwave
