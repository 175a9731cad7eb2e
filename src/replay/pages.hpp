#pragma once

#include <cstdint>
#include <vector>

#include "replay/difference.hpp"
#include "replay/page_map.hpp"
#include "tailwave/cuda.hpp"

namespace tailwave {

/// Works on the same slots of several mirrors, which are given by their bases. A mask is a mirror
/// that holds 0xff for each byte that a task writes. Functions that return something wait for it.
/// Destroying one waits for the GPU, as cudaFree does.
class Pages {
 public:
  Pages(Slots slots, cudaStream_t stream);

  const Slots& slots() const { return slots_; }

  void zero(Address mirror) const;
  /// With a seed other than 0, the copy is perturbed().
  void copy(Address to, Address from, std::uint32_t seed = 0) const;
  void copy_masked(Address to, Address from, Address mask, std::uint32_t seed = 0) const;
  void invert_masked(Address mirror, Address mask) const;

  /// Adds to the mask each byte in which `now` differs from that copy of `before`.
  void mark_changes(Address mask, Address now, Address before, std::uint32_t seed) const;
  /// The slots that hold such a byte. With no `before`, those that are not all zero.
  Slots changed(Address now, Address before, std::uint32_t seed) const;

  /// Passes over words of `expected` that point into `scratch`: a kernel stored its own mirror's
  /// address there. With a mask, also over its bytes that still hold the inverse of `before`.
  Difference compare(Address actual, Address expected, const Extent& scratch, Address poisoned = 0,
                     Address before = 0) const;

  /// The bytes of the 128-byte lines in which both masks have the same byte.
  std::int64_t overlap(Address mask, Address other_mask) const;

  /// For each page of `window` that an aligned word points into, one such word; 0 for the others.
  std::vector<Address> words_pointing_into(Address mirror, const Extent& window) const;
  /// Makes each word that points into a page with a non-zero entry fault when it is followed.
  void break_pointers(Address mirror, const Extent& window,
                      const DeviceArray<Address>& pages) const;

 private:
  template <class Word, class Visit>
  void each(Visit visit) const;

  Slots slots_;
  DeviceArray<int> on_device_;
  DeviceArray<unsigned long long> counters_;  ///< One for each slot, and at least three.
  DeviceArray<Address> differing_words_;
  cudaStream_t stream_;
};

}  // namespace tailwave
