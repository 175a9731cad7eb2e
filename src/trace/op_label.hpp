#pragma once

#include <array>
#include <string>

#include "tailwave/trace.hpp"
#include "trace/kernel_name.hpp"

namespace tailwave {

/// What people call an operation: a kernel's short name, "upload", "memset".
inline std::string op_label(const Trace& trace, const Op& op) {
  constexpr auto kinds = std::to_array<std::string_view>(
      {"kernel", "upload", "download", "device copy", "memset", "graph"});
  return op.shape != no_index ? short_kernel_name(trace.names[trace.shapes[op.shape].name])
                              : std::string(kinds.at(static_cast<std::size_t>(op.kind)));
}

}  // namespace tailwave
