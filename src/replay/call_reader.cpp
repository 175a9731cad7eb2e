#include "replay/call_reader.hpp"

#include <fmt/format.h>

#include <cstring>
#include <memory>
#include <span>

#include "cupti/driver.hpp"
#include "replay/kernel_launch.hpp"
#include "replay/program_memory.hpp"
#include "replay/refusal.hpp"
#include "tailwave/trace_builder.hpp"

namespace tailwave {
namespace {

/// A synchronous variant's parameters are those of its Async one, without the stream at the end.
template <class AsyncParams>
AsyncParams params_of(const CUpti_CallbackData& call) {
  AsyncParams params{};
  const bool async = call_name(call.functionName).ends_with("Async");
  std::memcpy(&params, call.functionParams, async ? sizeof params : offsetof(AsyncParams, hStream));
  return params;
}

/// `set` takes the destination and the stream.
template <class Set>
QueuedOperation memset_of(CUdeviceptr destination, CUstream stream, Set set) {
  return {{.kind = OpKind::memset,
           .words = {destination},
           .issue = [set](const std::uint64_t* words, CUstream on) { return set(words[0], on); }},
          stream};
}

template <class Params, class Value>
QueuedOperation memset_1d(const CUpti_CallbackData& call, Value Params::* value, auto function) {
  const auto p = params_of<Params>(call);
  return memset_of(p.dstDevice, p.hStream,
                   [=](CUdeviceptr to, CUstream on) { return function(to, p.*value, p.N, on); });
}

template <class Params, class Value>
QueuedOperation memset_2d(const CUpti_CallbackData& call, Value Params::* value, auto function) {
  const auto p = params_of<Params>(call);
  return memset_of(p.dstDevice, p.hStream, [=](CUdeviceptr to, CUstream on) {
    return function(to, p.dstPitch, p.*value, p.Width, p.Height, on);
  });
}

QueuedOperation read_memset(const CUpti_CallbackData& call, std::string_view name) {
  if (name.starts_with("cuMemsetD2D8")) {
    return memset_2d(call, &cuMemsetD2D8Async_params::uc, TAILWAVE_DRIVER(cuMemsetD2D8Async));
  }
  if (name.starts_with("cuMemsetD2D16")) {
    return memset_2d(call, &cuMemsetD2D16Async_params::us, TAILWAVE_DRIVER(cuMemsetD2D16Async));
  }
  if (name.starts_with("cuMemsetD2D32")) {
    return memset_2d(call, &cuMemsetD2D32Async_params::ui, TAILWAVE_DRIVER(cuMemsetD2D32Async));
  }
  if (name.starts_with("cuMemsetD8")) {
    return memset_1d(call, &cuMemsetD8Async_params::uc, TAILWAVE_DRIVER(cuMemsetD8Async));
  }
  if (name.starts_with("cuMemsetD16")) {
    return memset_1d(call, &cuMemsetD16Async_params::us, TAILWAVE_DRIVER(cuMemsetD16Async));
  }
  return memset_1d(call, &cuMemsetD32Async_params::ui, TAILWAVE_DRIVER(cuMemsetD32Async));
}

/// Keeps the bytes in host memory of the same kind, since pageable uploads behave differently.
Operation upload(CUdeviceptr to, Address from, std::size_t bytes) {
  std::shared_ptr<std::byte[]> kept;
  if (memory_kind(from) == MemoryKind::pinned) {
    void* pinned = nullptr;
    check(TAILWAVE_DRIVER(cuMemAllocHost)(&pinned, bytes));
    kept.reset(static_cast<std::byte*>(pinned),
               [](void* memory) { TAILWAVE_DRIVER(cuMemFreeHost)(memory); });
  } else {
    kept.reset(new std::byte[bytes]);
  }
  // NOLINTNEXTLINE(performance-no-int-to-ptr): the driver gives host addresses as numbers.
  std::memcpy(kept.get(), reinterpret_cast<const void*>(from), bytes);
  constexpr std::size_t most_searched = 1 << 16;
  for (const Address word : std::span(reinterpret_cast<const Address*>(kept.get()),
                                      std::min(bytes / sizeof(Address), most_searched))) {
    if (memory_kind(word) == MemoryKind::device) {
      throw pointers_in_memory("it uploads device pointers");
    }
  }
  return {
      .kind = OpKind::upload, .words = {to}, .issue = [=](const std::uint64_t* words, CUstream on) {
        return TAILWAVE_DRIVER(cuMemcpyHtoDAsync)(words[0], kept.get(), bytes, on);
      }};
}

bool on_host(Address address) {
  const MemoryKind kind = memory_kind(address);
  return kind == MemoryKind::pinned || kind == MemoryKind::unknown;
}

/// The three linear copies take the same parameters.
QueuedOperation read_copy(const CUpti_CallbackData& call) {
  const auto p = params_of<cuMemcpyAsync_params>(call);
  if (p.ByteCount > 0 && on_host(p.dst)) {
    throw refusal_of("cuMemcpyDtoH");
  }
  if (p.ByteCount > 0 && on_host(p.src)) {
    return {upload(p.dst, p.src, p.ByteCount), p.hStream};
  }
  return {{.kind = OpKind::device_copy,
           .words = {p.dst, p.src},
           .issue =
               [bytes = p.ByteCount](const std::uint64_t* words, CUstream on) {
                 return TAILWAVE_DRIVER(cuMemcpyDtoDAsync)(words[0], words[1], bytes, on);
               }},
          p.hStream};
}

QueuedOperation read_copy_2d(const CUpti_CallbackData& call) {
  const auto p = params_of<cuMemcpy2DAsync_v2_params>(call);
  const auto linear = [](CUmemorytype type, CUdeviceptr address) {
    return (type == CU_MEMORYTYPE_DEVICE || type == CU_MEMORYTYPE_UNIFIED) && !on_host(address);
  };
  if (!linear(p.pCopy->srcMemoryType, p.pCopy->srcDevice) ||
      !linear(p.pCopy->dstMemoryType, p.pCopy->dstDevice)) {
    throw Refusal(
        fmt::format("it calls {} with host memory or an array", call_name(call.functionName)),
        narrow_it);
  }
  return {{.kind = OpKind::device_copy,
           .words = {p.pCopy->dstDevice, p.pCopy->srcDevice},
           .issue =
               [copy = *p.pCopy](const std::uint64_t* words, CUstream on) mutable {
                 copy.dstDevice = words[0];
                 copy.srcDevice = words[1];
                 return TAILWAVE_DRIVER(cuMemcpy2DAsync)(&copy, on);
               }},
          p.hStream};
}

}  // namespace

QueuedOperation read_call(const CUpti_CallbackData& call) {
  const std::string_view function = call.functionName;
  const std::string_view name = call_name(function);
  QueuedOperation queued = name.starts_with("cuLaunch")     ? read_launch(call)
                           : name.starts_with("cuMemset")   ? read_memset(call, name)
                           : name.starts_with("cuMemcpy2D") ? read_copy_2d(call)
                                                            : read_copy(call);
  if (queued.operation.kind != OpKind::kernel) {
    queued.operation.name = name;
  }
  if (queued.stream == nullptr) {
    queued.stream = function.ends_with("_ptsz") || function.ends_with("_ptds")
                        ? CU_STREAM_PER_THREAD
                        : CU_STREAM_LEGACY;
  }
  queued.operation.correlation = call.correlationId;
  return queued;
}

}  // namespace tailwave
