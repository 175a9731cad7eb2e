#pragma once

#include <cuda.h>

#include <memory>
#include <vector>

#include "replay/page_map.hpp"

namespace tailwave {

/// Which physical page stands in each slot. Copies of a table share its pages.
class PageTable {
 public:
  explicit PageTable(int slots) : pages_(slots) {}

  /// This table, with new pages of unknown content in these slots. Throws DoesNotFit.
  PageTable with_fresh(const Slots& slots) const;

  int size() const { return static_cast<int>(pages_.size()); }
  CUmemGenericAllocationHandle page(int slot) const { return *pages_.at(slot); }

 private:
  std::vector<std::shared_ptr<const CUmemGenericAllocationHandle>> pages_;
};

/// An address range of its own onto some of a table's pages. Mirrors that share a page share its
/// memory and its place in the L2 cache, as tasks that read the same weights do.
class Mirror {
 public:
  Mirror(PageTable table, const Slots& slots);
  Mirror(const Mirror&) = delete;
  Mirror& operator=(const Mirror&) = delete;

  Address base() const { return range_->base; }
  Extent extent() const { return {base(), base() + range_->bytes}; }

 private:
  struct Range {
    CUdeviceptr base = 0;
    std::size_t bytes = 0;
    Slots mapped;
  };
  struct Unmap {
    void operator()(Range* range) const noexcept;
  };

  PageTable table_;
  std::unique_ptr<Range, Unmap> range_;
};

}  // namespace tailwave
