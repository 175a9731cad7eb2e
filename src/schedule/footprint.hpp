#pragma once

#include <cstdint>
#include <vector>

#include "schedule/bytes.hpp"

namespace tailwave {

/// What one operation does to memory.
struct Footprint {
  Bytes reads;  ///< Before it writes them itself.
  Bytes writes;
  Bytes updates;  ///< Atomically.

  Bytes changes() const { return writes | updates; }
  Bytes all() const { return reads | changes(); }
  Footprint each(auto&& change) const { return {change(reads), change(writes), change(updates)}; }

  bool operator==(const Footprint&) const = default;
};

/// How the host waits for the GPU. After a `poll` it knows that work has finished, without having
/// waited. A function of the host that runs in a stream is a `wait`.
enum class Waiting : std::uint8_t { no, wait, poll };

/// One operation, as the dependence graph sees it.
struct Node {
  int task = 0;
  bool between = false;  ///< It came before its task's range, and is no part of that task.
  Waiting waiting = Waiting::no;
  bool unobserved = false;  ///< It may touch more than its footprint.
  Footprint footprint;
  std::vector<Address> pointers;  ///< Its arguments that lead into an allocation, sorted.
};

/// Operations in issue order, and the memory that they work on.
struct Survey {
  std::vector<Node> nodes;
  std::vector<Extent> allocations;  ///< Sorted and disjoint.
  Bytes fixed;                      ///< Variables, and what textures are bound to.
  Bytes shared_with_host;           ///< Managed and pinned memory that kernels use.
  Bytes host_buffers;               ///< Pinned memory that only copies use.
};

}  // namespace tailwave
