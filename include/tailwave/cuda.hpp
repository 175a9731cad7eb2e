#pragma once

#include <cuda_runtime_api.h>

#include <cstddef>
#include <filesystem>
#include <memory>
#include <source_location>
#include <string>
#include <type_traits>

#include "tailwave/error.hpp"

namespace tailwave {

/// Throws DoesNotFit when memory ran out, and RunError on any other failure.
inline void check(cudaError_t status,
                  std::source_location where = std::source_location::current()) {
  if (status == cudaSuccess) {
    return;
  }
  cudaGetLastError();  // Or the next launch would be blamed for it.
  if (status == cudaErrorMemoryAllocation) {
    throw DoesNotFit("does not fit in memory");
  }
  throw RunError(std::string(cudaGetErrorString(status)) + " (" + cudaGetErrorName(status) + ", " +
                 std::filesystem::path(where.file_name()).filename().string() + ':' +
                 std::to_string(where.line()) + ')');
}

template <auto Destroy>
struct CudaDeleter {
  template <class T>
  void operator()(T* handle) const noexcept {
    Destroy(handle);
  }
};

template <class Handle, auto Destroy>
using Owner = std::unique_ptr<std::remove_pointer_t<Handle>, CudaDeleter<Destroy>>;

using OwnedStream = Owner<cudaStream_t, cudaStreamDestroy>;
using OwnedEvent = Owner<cudaEvent_t, cudaEventDestroy>;
using OwnedGraph = Owner<cudaGraph_t, cudaGraphDestroy>;
using OwnedGraphExec = Owner<cudaGraphExec_t, cudaGraphExecDestroy>;

/// Non-blocking: it never waits for the legacy default stream.
inline OwnedStream make_stream(int priority = 0) {
  cudaStream_t stream = nullptr;
  check(cudaStreamCreateWithPriority(&stream, cudaStreamNonBlocking, priority));
  return OwnedStream(stream);
}

inline OwnedEvent make_event(unsigned flags = cudaEventDisableTiming) {
  cudaEvent_t event = nullptr;
  check(cudaEventCreateWithFlags(&event, flags));
  return OwnedEvent(event);
}

inline int device_attribute(cudaDeviceAttr attribute) {
  int device = 0;
  int value = 0;
  check(cudaGetDevice(&device));
  check(cudaDeviceGetAttribute(&value, attribute, device));
  return value;
}

template <class T, cudaError_t (*Allocate)(void**, std::size_t), auto Free>
class CudaArray {
 public:
  CudaArray() = default;
  explicit CudaArray(std::size_t count) : count_(count) {
    void* memory = nullptr;
    check(Allocate(&memory, bytes()));
    data_.reset(static_cast<T*>(memory));
  }

  T* data() const { return data_.get(); }
  std::size_t size() const { return count_; }
  std::size_t bytes() const { return count_ * sizeof(T); }

 private:
  std::size_t count_ = 0;
  Owner<T*, Free> data_;
};

template <class T>
using DeviceArray = CudaArray<T, cudaMalloc, cudaFree>;

/// Page-locked host memory, which kernels can address too.
template <class T>
using PinnedArray = CudaArray<T, cudaMallocHost, cudaFreeHost>;

}  // namespace tailwave
