// Compute Sanitizer runs these before each access to global memory. It is built as a patch, and is
// no part of any program.
#include <sanitizer_patching.h>

#include "survey/access_table.cuh"

namespace {

using tailwave::AccessTable;
using tailwave::Bits;

__device__ __forceinline__ SanitizerPatchResult note(void* table, Bits address, Bits bytes,
                                                     AccessTable::Plane plane) {
  if (table != nullptr && address != 0) {
    tailwave::note_access(*static_cast<AccessTable*>(table), address, bytes, plane);
  }
  return SANITIZER_PATCH_SUCCESS;
}

/// Bulk copies count in these.
constexpr Bits unit = 16;

}  // namespace

#define TAILWAVE_PATCH extern "C" __device__ __noinline__ SanitizerPatchResult

TAILWAVE_PATCH on_access(void* table, uint64_t /*pc*/, void* pointer, uint32_t bytes,
                         uint32_t flags, const void* /*data*/) {
  const bool reads = (flags & SANITIZER_MEMORY_DEVICE_FLAG_READ) != 0;
  const bool writes = (flags & SANITIZER_MEMORY_DEVICE_FLAG_WRITE) != 0;
  return note(table, reinterpret_cast<Bits>(pointer),
              (flags & SANITIZER_MEMORY_DEVICE_FLAG_PREFETCH) != 0 ? 0 : bytes,
              !writes ? AccessTable::read
              : reads ? AccessTable::updated
                      : AccessTable::written);
}

TAILWAVE_PATCH on_async_load(void* table, uint64_t /*pc*/, void* from, uint32_t /*to*/,
                             uint32_t bytes) {
  return note(table, reinterpret_cast<Bits>(from), bytes, AccessTable::read);
}

TAILWAVE_PATCH on_bulk_load(void* table, uint64_t /*pc*/, uint64_t from, uint32_t /*to*/,
                            uint32_t /*barrier*/, uint32_t data, uint32_t /*multicast*/) {
  return note(table, from, (data & 0xffff) * unit, AccessTable::read);
}

TAILWAVE_PATCH on_bulk_store(void* table, uint64_t /*pc*/, uint64_t to, uint32_t /*from*/,
                             uint32_t units) {
  return note(table, to, units * unit, AccessTable::written);
}

TAILWAVE_PATCH on_bulk_reduction(void* table, uint64_t /*pc*/, uint64_t to, uint32_t /*from*/,
                                 uint32_t units) {
  return note(table, to, units * unit, AccessTable::updated);
}
