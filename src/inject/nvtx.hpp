#pragma once

#include <cstdint>
#include <string_view>

namespace tailwave {

/// Hears of every NVTX range, in any domain, on the thread that opens or closes it.
class RangeListener {
 public:
  /// Returns what close() will be given.
  virtual std::uint64_t open(std::string_view name) = 0;
  virtual void close(std::uint64_t token) = 0;

 protected:
  ~RangeListener() = default;
};

using NvtxExports = const void* (*)(std::uint32_t);

/// The body of InitializeInjectionNvtx2, which each copy of NVTX in a process calls once.
/// What the listener throws is dropped.
///
/// These hooks need neither CUDA nor CUPTI, so a range may come before cuInit, and it does not
/// matter whose copy of CUPTI the process has loaded.
int install_nvtx_hooks(NvtxExports exports, RangeListener& listener) noexcept;

}  // namespace tailwave
