#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <span>
#include <vector>

namespace tailwave {

/// A zeroed activity buffer, for as long as CUPTI or a reader holds it.
struct Buffer {
  std::span<std::uint8_t> bytes;
  std::size_t used = 0;  ///< Known once CUPTI has returned it.
  int flushes_survived = 0;
  std::vector<bool> delivered;  ///< By position: the records that the sink has had.
};

/// Lends buffers to CUPTI and reuses them. Safe on any thread.
class BufferPool {
 public:
  /// Empty if there is no memory.
  std::span<std::uint8_t> lend() noexcept;

  /// The memory is zeroed and reused when the last holder lets go. Null for another's buffer.
  std::shared_ptr<Buffer> take_back(std::uint8_t* memory, std::size_t used) noexcept;

  /// Call after each flush. Returns the buffers that CUPTI has held back through two of them. It
  /// adds no more records to those.
  std::vector<std::shared_ptr<Buffer>> held_back();

 private:
  void recycle(Buffer* buffer) noexcept;

  std::recursive_mutex mutex_;
  std::vector<std::uint8_t*> spare_;
  std::map<std::uint8_t*, std::shared_ptr<Buffer>> lent_;
};

}  // namespace tailwave
