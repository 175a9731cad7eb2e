#pragma once

#include <map>
#include <span>
#include <vector>

#include "formats/capture/capture_file.hpp"
#include "stage/byte_table.hpp"

// The GPU must be idle for all of this.
namespace tailwave {

/// Copies memory into a capture's file. What an earlier capture has put there is not copied again.
class ChunkStore {
 public:
  explicit ChunkStore(CaptureWriter& writer) : writer_(&writer) {}

  /// Throws Refusal if the host has too little memory.
  std::vector<Chunk> take(std::span<const Allocation> allocations);

 private:
  CaptureWriter* writer_;
  std::map<std::pair<Extent, std::uint64_t>, Blob> stored_;
};

/// Finds what the host writes straight into memory that kernels use.
class HostWrites {
 public:
  void watch(const Extent& extent);
  bool empty() const { return extents_.empty(); }

  /// The stretches that have changed since the last call, or since watch().
  std::vector<Extent> changes();

 private:
  std::vector<Extent> extents_;
  std::vector<std::uint64_t> digests_;
  std::vector<std::string> contents_;
};

/// A copy of memory of any kind.
std::string read_memory(const Extent& extent);

}  // namespace tailwave
