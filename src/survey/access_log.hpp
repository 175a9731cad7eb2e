#pragma once

#include <optional>

#include "schedule/footprint.hpp"
#include "stage/byte_table.hpp"
#include "survey/access_table.hpp"

namespace tailwave {

/// Collects accesses on the GPU, and reduces them to a footprint there.
class AccessLog {
 public:
  /// With room for accesses to this much memory, as far as the GPU has it.
  explicit AccessLog(std::int64_t bytes);

  /// For the patches.
  AccessTable* table() const { return table_.data(); }

  /// Fills the bytes with small floating-point numbers that depend on their place and the seed.
  static void fill_with_pattern(const ByteTable& bytes, int seed);
  /// Notes as written each aligned four bytes that differ from that pattern, or from those saved.
  void note_changes(const ByteTable& bytes, int seed) const;
  void note_changes(const ByteTable& bytes) const;

  /// What was noted since the last call. Nothing if that was more than there is room for.
  std::optional<Footprint> take();

  struct Run {
    Lines lines;
    std::uint64_t plane;
  };

 private:
  PoolArray<unsigned long long> keys_;
  PoolArray<unsigned long long> bits_;
  PoolArray<unsigned> used_;
  PoolArray<Run> runs_;
  PoolArray<AccessTable> table_;
  AccessTable empty_{};
};

}  // namespace tailwave
