#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "schedule/bytes.hpp"
#include "tailwave/cuda.hpp"

namespace tailwave {

/// A part of the name of every kernel that works on a ByteTable.
inline constexpr std::string_view byte_kernel_name = "tailwave_visit_words";

inline cudaError_t allocate_from_pool(void** memory, std::size_t bytes) {
  return cudaMallocAsync(memory, std::max<std::size_t>(bytes, 1), nullptr);
}
inline void return_to_pool(void* memory) { cudaFreeAsync(memory, nullptr); }

/// Device memory that is quick to get and to give back, in the order of the default stream.
template <class T>
using PoolArray = CudaArray<T, allocate_from_pool, return_to_pool>;

/// Sets of bytes in GPU memory, and kernels that work on exactly those. All work is queued on the
/// default stream. Copies of the driver's would do, but can leave later graphs slower.
class ByteTable {
 public:
  /// What one block of a kernel takes.
  struct Piece {
    Address begin;
    std::uint64_t mask;
    std::uint64_t packed;    ///< Its first word among those of all pieces,
    std::uint64_t position;  ///< and in its set.
    std::uint32_t words;
    std::uint32_t set;
  };

  ByteTable() = default;
  explicit ByteTable(std::span<const Bytes> sets);
  explicit ByteTable(const Bytes& bytes) : ByteTable({&bytes, 1}) {}

  void save();
  void restore() const { restore_from(*this); }
  /// `other` has the same sets, each moved by whole lines, and has saved them.
  void restore_from(const ByteTable& other) const;
  void fill(std::uint8_t byte) const;

  /// Notes a hash of each set from `first` up to `last`. It does not depend on where the set lies,
  /// and is 0 for one of zeros.
  void note_digests(std::size_t first, std::size_t last);
  /// Waits for those, and forgets them.
  std::vector<std::uint64_t> take_digests();
  std::vector<std::uint64_t> digests() {
    note_digests(0, digests_.size());
    return take_digests();
  }

  std::span<const Piece> pieces() const { return {pieces_.data(), pieces_.size()}; }
  const std::uint64_t* saved() const { return saved_.data(); }

 private:
  PoolArray<Piece> pieces_;
  std::vector<std::size_t> first_piece_;  ///< Of each set, and of the end.
  std::uint64_t words_ = 0;
  PoolArray<std::uint64_t> saved_;
  PoolArray<std::uint64_t> digests_;
};

/// One set for each of the extents.
ByteTable table_of(std::span<const Extent> extents);

}  // namespace tailwave
