#pragma once

#include <algorithm>
#include <cstddef>
#include <cstring>

#include "costs/probes.hpp"

namespace tailwave {

/// Pinned and device memory in slots of one size, so that copies in flight never share bytes.
class Transfers {
 public:
  Transfers(std::size_t slot_bytes, int slots)
      : slot_bytes_(slot_bytes), host_(slot_bytes * slots), device_(slot_bytes * slots) {
    std::memset(host_.data(), 0, host_.bytes());
    check(cudaMemset(device_.data(), 0, device_.bytes()));
    wait_for_gpu();
  }

  const std::byte* pinned() const { return host_.data(); }

  void upload(int slot, cudaStream_t stream) const { upload_from(host_.data(), slot, stream); }

  /// From other host memory with the same slots.
  void upload_from(const std::byte* host, int slot, cudaStream_t stream) const {
    check(cudaMemcpyAsync(device_.data() + (slot * slot_bytes_), host + (slot * slot_bytes_),
                          slot_bytes_, cudaMemcpyHostToDevice, stream));
  }

  void download(int slot, cudaStream_t stream) const {
    check(cudaMemcpyAsync(host_.data() + (slot * slot_bytes_),
                          device_.data() + (slot * slot_bytes_), slot_bytes_,
                          cudaMemcpyDeviceToHost, stream));
  }

  /// What one upload takes. A kernel of this length has the most to gain from overlapping it.
  Ns upload_ns(cudaStream_t stream) const {
    constexpr int copies = 4;
    const auto time = [&] {
      return time_to_idle([&] {
        for (int i = 0; i < copies; ++i) {
          upload(0, stream);
        }
      });
    };
    return std::min({time(), time(), time()}) / copies;
  }

 private:
  std::size_t slot_bytes_;
  PinnedArray<std::byte> host_;
  DeviceArray<std::byte> device_;
};

}  // namespace tailwave
