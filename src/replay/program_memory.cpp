#include "replay/program_memory.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "cupti/driver.hpp"

namespace tailwave {
namespace {

std::optional<Extent> allocation_at(Address pointer) {
  CUdeviceptr base = 0;
  std::size_t bytes = 0;
  if (TAILWAVE_DRIVER(cuMemGetAddressRange)(&base, &bytes, pointer) != CUDA_SUCCESS) {
    return std::nullopt;
  }
  return Extent{base, base + bytes};
}

/// Whether cuMemMap put it there.
bool is_mapping(Address pointer) {
  CUmemGenericAllocationHandle handle = 0;
  // NOLINTNEXTLINE(performance-no-int-to-ptr)
  return TAILWAVE_DRIVER(cuMemRetainAllocationHandle)(&handle, reinterpret_cast<void*>(pointer)) ==
             CUDA_SUCCESS &&
         TAILWAVE_DRIVER(cuMemRelease)(handle) == CUDA_SUCCESS;
}

Extent bounds_of(Address pointer) {
  Extent whole = allocation_at(pointer).value();
  if (is_mapping(pointer)) {
    while (allocation_at(whole.end) && is_mapping(whole.end)) {
      whole.end = allocation_at(whole.end)->end;
    }
    while (allocation_at(whole.begin - 1) && is_mapping(whole.begin - 1)) {
      whole.begin = allocation_at(whole.begin - 1)->begin;
    }
  }
  return whole;
}

Snapshot snapshot(const Extent& extent, CUstream stream) {
  CUdeviceptr memory = 0;
  check(TAILWAVE_DRIVER(cuMemAlloc)(&memory, extent.bytes()));
  Snapshot taken{extent,
                 {reinterpret_cast<void*>(memory),  // NOLINT(performance-no-int-to-ptr)
                  [memory](void*) { TAILWAVE_DRIVER(cuMemFree)(memory); }}};
  check(TAILWAVE_DRIVER(cuMemcpyDtoDAsync)(memory, extent.begin, extent.bytes(), stream));
  return taken;
}

auto range_of(const Extent& extent) {
  return boost::icl::interval<Address>::right_open(extent.begin, extent.end);
}

}  // namespace

MemoryKind memory_kind(Address address) {
  if (address < (Address{1} << 32) || address >= (Address{1} << 57)) {
    return MemoryKind::unknown;
  }
  unsigned type = 0;
  unsigned managed = 0;
  int device = 0;
  std::array attributes = {CU_POINTER_ATTRIBUTE_MEMORY_TYPE, CU_POINTER_ATTRIBUTE_IS_MANAGED,
                           CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL};
  std::array<void*, 3> values = {&type, &managed, &device};
  TAILWAVE_DRIVER(cuPointerGetAttributes)(attributes.size(), attributes.data(), values.data(),
                                          address);
  if (managed != 0) {
    return MemoryKind::managed;
  }
  if (type == CU_MEMORYTYPE_HOST) {
    return MemoryKind::pinned;
  }
  if (type != CU_MEMORYTYPE_DEVICE) {
    return MemoryKind::unknown;
  }
  CUdevice current = 0;
  check(TAILWAVE_DRIVER(cuCtxGetDevice)(&current));
  if (device != current) {
    return MemoryKind::other_device;
  }
  return allocation_at(address) ? MemoryKind::device : MemoryKind::unknown;
}

Refusal foreign_memory(std::string_view evidence) {
  return {fmt::format("{}, which cannot be cloned", evidence),
          "Keep the hotspot's data in this GPU's own memory"};
}

Refusal pointers_in_memory(std::string_view evidence) {
  return {fmt::format("{}. Pointers held in device memory cannot be moved to a clone", evidence),
          "Pass them as kernel arguments (for cuBLAS, use the strided batch calls), or measure the "
          "work as a "
          "workload file (tailwave run my.cu)"};
}

Extent ProgramMemory::touch(Address pointer, CUstream stream) {
  const auto known = std::ranges::find_if(
      bounds_, [&](const Extent& e) { return e.begin <= pointer && pointer < e.end; });
  if (known != bounds_.end()) {
    return *known;
  }
  const Extent whole = bounds_.emplace_back(bounds_of(pointer));
  for (const auto& fresh : Ranges(range_of(whole)) - touched_) {
    initial_.push_back(snapshot({fresh.lower(), fresh.upper()}, stream));
  }
  touched_ += range_of(whole);
  return whole;
}

void ProgramMemory::release(Address pointer, std::optional<Address> bytes) {
  if (const auto gone =
          bytes ? std::optional(Extent{pointer, pointer + *bytes}) : allocation_at(pointer)) {
    // Freeing does not always wait for a copy that still reads it.
    check(TAILWAVE_DRIVER(cuCtxSynchronize)());
    released_ += Ranges(range_of(*gone)) & touched_;
  }
}

void ProgramMemory::finish() {
  // Piece by piece, because one copy cannot cross from one allocation into the next.
  for (const Snapshot& first : initial_) {
    for (const auto& kept : Ranges(range_of(first.extent)) - released_) {
      final_.push_back(snapshot({kept.lower(), kept.upper()}, CU_STREAM_LEGACY));
    }
  }
  check(TAILWAVE_DRIVER(cuCtxSynchronize)());
}

}  // namespace tailwave
