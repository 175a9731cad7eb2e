#pragma once

#include <functional>
#include <vector>

#include "stage/program_code.hpp"
#include "tailwave/cuda.hpp"

namespace tailwave {

/// The host's side of each upload and download, in memory of the kind that the program used.
class HostBuffers {
 public:
  explicit HostBuffers(const CaptureFile& file, bool all_pinned = false);

  char* of(std::size_t operation) const { return buffers_[operation]; }

 private:
  PinnedArray<char> pinned_;
  std::vector<char> pageable_;
  std::vector<char*> buffers_;
};

/// The captured operations, ready to be queued again.
class Launcher {
 public:
  /// Says where an operation's pointer is to lead instead, or returns it as it is.
  using Redirect = std::function<Address(std::size_t operation, Address pointer)>;

  Launcher(const Capture& capture, ProgramCode& code, const HostBuffers& host,
           const Redirect& redirect = {});

  void use(const HostBuffers& host);

  /// A wait queues nothing.
  void enqueue(std::size_t operation, CUstream stream);

 private:
  struct Bound {
    Words arguments;
    CUfunction function = nullptr;
    std::vector<void*> pointers;
    std::vector<CUlaunchAttribute> attributes;
  };

  void launch(const KernelLaunch& kernel, Bound& bound, CUstream stream);

  const Capture* capture_;
  ProgramCode* code_;
  std::vector<Bound> bound_;
};

}  // namespace tailwave
