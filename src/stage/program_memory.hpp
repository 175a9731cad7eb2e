#pragma once

#include <vector>

#include "formats/capture/capture_file.hpp"
#include "stage/byte_table.hpp"

namespace tailwave {

/// Call it after cuInit, and before there is a context. They stay reserved until the process ends.
/// False if this process has something else there. Another one has another layout.
bool reserve_addresses(const Capture& capture);

/// The program's allocations at their own addresses. Managed memory is plain device memory here.
class ProgramMemory {
 public:
  /// Maps them for good. They hold nothing until rewind().
  explicit ProgramMemory(const CaptureFile& file);

  /// Makes them as they were before the hotspot.
  void rewind();
  /// Of each chunk of the capture, as it is now.
  std::vector<std::uint64_t> digests() { return chunks_.digests(); }

 private:
  const CaptureFile* file_;
  ByteTable chunks_;
  PinnedArray<char> staging_;
};

}  // namespace tailwave
