#include "replay/mirror.hpp"

#include <algorithm>

#include "cupti/driver.hpp"

namespace tailwave {
namespace {

CUmemLocation this_gpu() {
  CUmemLocation location{.type = CU_MEM_LOCATION_TYPE_DEVICE};
  check(TAILWAVE_DRIVER(cuCtxGetDevice)(&location.id));
  return location;
}

}  // namespace

PageTable PageTable::with_fresh(const Slots& slots) const {
  const CUmemAllocationProp properties{.type = CU_MEM_ALLOCATION_TYPE_PINNED,
                                       .location = this_gpu()};
  PageTable table = *this;
  for (const int slot : slots) {
    CUmemGenericAllocationHandle handle = 0;
    check(TAILWAVE_DRIVER(cuMemCreate)(&handle, page_bytes, &properties, 0));
    table.pages_.at(slot) = {new CUmemGenericAllocationHandle(handle), [](const auto* page) {
                               TAILWAVE_DRIVER(cuMemRelease)(*page);
                               delete page;
                             }};
  }
  return table;
}

Mirror::Mirror(PageTable table, const Slots& slots)
    : table_(std::move(table)),
      range_(new Range{.bytes = std::max(table_.size(), 1) * page_bytes}) {
  check(TAILWAVE_DRIVER(cuMemAddressReserve)(&range_->base, range_->bytes, window_bytes, 0, 0));
  const CUmemAccessDesc access{this_gpu(), CU_MEM_ACCESS_FLAGS_PROT_READWRITE};
  for (std::size_t first = 0, i = 0; i < slots.size(); ++i) {
    check(TAILWAVE_DRIVER(cuMemMap)(base() + (slots[i] * page_bytes), page_bytes, 0,
                                    table_.page(slots[i]), 0));
    range_->mapped.push_back(slots[i]);
    if (i + 1 == slots.size() || slots[i + 1] != slots[i] + 1) {
      check(TAILWAVE_DRIVER(cuMemSetAccess)(base() + (slots[first] * page_bytes),
                                            (i + 1 - first) * page_bytes, &access, 1));
      first = i + 1;
    }
  }
}

void Mirror::Unmap::operator()(Range* range) const noexcept {
  const std::unique_ptr<Range> owner(range);
  try {
    for (const int slot : range->mapped) {
      TAILWAVE_DRIVER(cuMemUnmap)(range->base + (slot * page_bytes), page_bytes);
    }
    TAILWAVE_DRIVER(cuMemAddressFree)(range->base, range->bytes);
  } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): it was mapped by this driver.
  }
}

}  // namespace tailwave
