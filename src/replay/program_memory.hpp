#pragma once

#include <cuda.h>

#include <boost/icl/interval_set.hpp>
#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "replay/page_map.hpp"
#include "replay/refusal.hpp"

namespace tailwave {

/// `unknown` is pageable host memory, or no address at all.
enum class MemoryKind : std::uint8_t { unknown, device, other_device, pinned, managed };

/// In the current context.
MemoryKind memory_kind(Address address);

Refusal foreign_memory(std::string_view evidence);
Refusal pointers_in_memory(std::string_view evidence);

/// A copy of some of the program's device memory.
struct Snapshot {
  Extent extent;
  std::shared_ptr<void> copy;

  CUdeviceptr address() const { return reinterpret_cast<CUdeviceptr>(copy.get()); }
};

/// Copies each allocation before the hotspot first touches it, and again when it is over.
class ProgramMemory {
 public:
  /// The allocation that a device pointer leads into, copied on `stream` as far as it is new.
  /// Pieces that were mapped side by side, as PyTorch's expandable segments are, count as one.
  Extent touch(Address pointer, CUstream stream);

  /// Call before the program frees or unmaps memory. What was there can no longer be compared.
  void release(Address pointer, std::optional<Address> bytes);
  /// Call when allocations may have grown.
  void forget_bounds() { bounds_.clear(); }

  /// The GPU must be idle.
  void finish();

  std::vector<Snapshot> take_initial() { return std::move(initial_); }
  std::vector<Snapshot> take_final() { return std::move(final_); }

 private:
  using Ranges = boost::icl::interval_set<Address>;

  std::vector<Extent> bounds_;
  Ranges touched_;
  Ranges released_;
  std::vector<Snapshot> initial_;
  std::vector<Snapshot> final_;
};

}  // namespace tailwave
