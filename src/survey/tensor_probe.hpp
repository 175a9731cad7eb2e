#pragma once

#include <functional>

#include "stage/stage.hpp"
#include "survey/access_log.hpp"

namespace tailwave {

// No patch sees a kernel's accesses through tensor maps. These find them by experiment: they run
// the kernel on changed memory, put that back, and at last run it once for real. A node that they
// cannot account for is marked as unobserved.

/// What follows each pointer is filled with a pattern, and the bytes that change were written.
void probe_writes(Node& node, const Survey& survey, AccessLog& log,
                  const std::function<void()>& run);

/// Finds which of the bytes that the hotspot writes a kernel reads: its output changes if they are
/// poisoned. Reads of other bytes order nothing.
class ReadProbe {
 public:
  /// The survey must have all writes, and `written` be those that this process can poison.
  ReadProbe(const Survey& survey, Bytes written);

  void probe(Node& node, const std::function<void()>& run) const;
  /// Call for every node in turn, after probe().
  void pass(const Node& node);

 private:
  const Survey* survey_;
  Bytes written_;
  std::vector<Address> write_ends_;  ///< A read is taken to end at one of these.
  int task_ = 0;
  Bytes of_task_;  ///< Written by the present task so far.
};

}  // namespace tailwave
