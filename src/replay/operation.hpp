#pragma once

#include <cuda.h>

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "replay/page_map.hpp"
#include "tailwave/trace.hpp"

namespace tailwave {

/// A captured kernel launch, copy or memset, which can be issued again on other memory.
struct Operation {
  std::string name;  ///< Of the kernel, or else of the call.
  OpKind kind = OpKind::kernel;
  std::int64_t grid = 0;
  std::vector<std::uint64_t> words;  ///< The arguments: all that may hold a pointer.
  std::vector<int> pointers;         ///< The words that pointed into device memory.
  std::function<CUresult(std::uint64_t* words, CUstream stream)> issue;
  std::uint32_t correlation = 0;
  Ns host_ns = 0;  ///< The program's own time since the operation before.
  Ns gpu_ns = 0;
};

/// One instance of the range, with whatever was queued between it and the instance before.
struct Task {
  std::string name;
  std::vector<Operation> operations;
  int before_range = 0;  ///< How many of them came between.
  std::string foreign;   ///< In words, an argument that may point to memory that cannot be cloned.
  std::vector<Extent> allocations;  ///< Those that its pointers lead into.
};

}  // namespace tailwave
