#pragma once

#include <string>
#include <string_view>

namespace tailwave {

/// A demangled kernel name for people: no return type, namespaces or parameters, and of its
/// template arguments only the first class, which tells one instance of a generic kernel from
/// another. At most 60 characters.
std::string short_kernel_name(std::string_view name);

/// Whether the kernel is NCCL's or RCCL's. The network and the other ranks set its time, so the
/// room that it leaves on the GPU says nothing of what several at once would gain.
inline bool is_collective(std::string_view name) {
  return name.starts_with("nccl") || name.starts_with("void nccl") || name.starts_with("rccl");
}

/// A kernel's symbol as its source spells it.
std::string demangled(const std::string& symbol);

}  // namespace tailwave
