#pragma once

#include <array>
#include <optional>

#include "capture/capture.hpp"
#include "cupti/driver.hpp"

namespace tailwave {

/// What the driver knows of an address.
struct Pointee {
  std::optional<MemoryKind> kind;  ///< Nothing for pageable memory, and for no address at all.
  Extent extent;                   ///< Of its allocation, or of its piece of a mapping.
  bool other_gpu = false;
};

/// In the current context.
inline Pointee look_up_pointer(Address address) {
  if (address < (Address{1} << 16) || address >= (Address{1} << 57)) {
    return {};
  }
  unsigned type = 0;
  unsigned managed = 0;
  int device = 0;
  CUdeviceptr begin = 0;
  std::size_t bytes = 0;
  std::array attributes = {CU_POINTER_ATTRIBUTE_MEMORY_TYPE, CU_POINTER_ATTRIBUTE_IS_MANAGED,
                           CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL};
  std::array<void*, 3> values = {&type, &managed, &device};
  TAILWAVE_DRIVER(cuPointerGetAttributes)(attributes.size(), attributes.data(), values.data(),
                                          address);
  if (type == 0) {
    return {};
  }
  TAILWAVE_DRIVER(cuMemGetAddressRange)(&begin, &bytes, address);
  CUdevice current = 0;
  check(TAILWAVE_DRIVER(cuCtxGetDevice)(&current));
  const MemoryKind kind = managed != 0                 ? MemoryKind::managed
                          : type == CU_MEMORYTYPE_HOST ? MemoryKind::pinned
                                                       : MemoryKind::device;
  return {kind, {begin, begin + bytes}, kind == MemoryKind::device && device != current};
}

}  // namespace tailwave
