#pragma once

#include <span>
#include <vector>

#include "tailwave/trace.hpp"

namespace tailwave {

struct Assignment {
  std::vector<int> issue_order;  ///< Tasks, in the order in which the host queues them.
  std::vector<int> stream_of_task;
};

/// Longest first, each to the least loaded stream. On one stream, tasks keep their order.
/// Lengths within 15% count as equal, so that noise does not reorder equal tasks.
Assignment assign_tasks(std::span<const Ns> task_ns, int streams);

}  // namespace tailwave
