#pragma once

#include <vector>

#include "replay/pages.hpp"

namespace tailwave {

/// The words in device memory that point into the program's allocations. Most are stale, left in
/// a caching allocator. One that a kernel follows would lead it out of its clone, unnoticed; so a
/// trial run has them all broken, and faults if it needs one.
class StoredPointers {
 public:
  StoredPointers(const Pages& pages, Address mirror, cudaStream_t stream);

  void break_all(const Pages& pages, Address mirror) const;

 private:
  struct Window {
    Extent extent;
    DeviceArray<Address> live_pages;
  };

  std::vector<Window> windows_;
};

}  // namespace tailwave
