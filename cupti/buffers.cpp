#include "cupti/buffers.hpp"

#include <sys/mman.h>

#include <cstring>

namespace tailwave {
namespace {

constexpr std::size_t buffer_bytes = std::size_t{2} << 20;
constexpr std::size_t most_spare = 8;

}  // namespace

std::span<std::uint8_t> BufferPool::lend() noexcept try {
  const std::scoped_lock lock(mutex_);
  spare_.reserve(most_spare);
  if (spare_.empty()) {
    // Mapped, not allocated: it comes zeroed, and a thread that records little touches little.
    void* const memory =
        mmap(nullptr, buffer_bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (memory == MAP_FAILED) {
      return {};
    }
    spare_.push_back(static_cast<std::uint8_t*>(memory));
  }
  const std::span bytes(spare_.back(), buffer_bytes);
  spare_.pop_back();
  lent_[bytes.data()] = {new Buffer{bytes}, [this](Buffer* buffer) { recycle(buffer); }};
  return bytes;
} catch (const std::bad_alloc&) {
  return {};
}

std::shared_ptr<Buffer> BufferPool::take_back(std::uint8_t* memory, std::size_t used) noexcept {
  const std::scoped_lock lock(mutex_);
  auto entry = lent_.extract(memory);
  if (!entry) {
    return nullptr;
  }
  entry.mapped()->used = used;
  return std::move(entry.mapped());
}

std::vector<std::shared_ptr<Buffer>> BufferPool::held_back() {
  const std::scoped_lock lock(mutex_);
  std::vector<std::shared_ptr<Buffer>> buffers;
  for (const auto& [memory, buffer] : lent_) {
    if (++buffer->flushes_survived >= 2) {
      buffers.push_back(buffer);
    }
  }
  return buffers;
}

void BufferPool::recycle(Buffer* buffer) noexcept {
  const std::unique_ptr<Buffer> owner(buffer);
  std::memset(buffer->bytes.data(), 0, buffer->used);
  const std::scoped_lock lock(mutex_);
  if (spare_.size() < most_spare) {
    spare_.push_back(buffer->bytes.data());
  } else {
    munmap(buffer->bytes.data(), buffer->bytes.size());
  }
}

}  // namespace tailwave
