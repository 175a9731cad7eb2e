#include "schedule/assignment.hpp"

#include <algorithm>
#include <numeric>

namespace tailwave {

Assignment assign_tasks(std::span<const Ns> task_ns, int streams) {
  Assignment assignment{.issue_order = std::vector<int>(task_ns.size()),
                        .stream_of_task = std::vector<int>(task_ns.size())};
  std::vector<int>& order = assignment.issue_order;
  std::ranges::iota(order, 0);
  if (streams == 1) {
    return assignment;
  }
  std::ranges::sort(order, std::greater(), [&](int task) { return task_ns[task]; });

  std::vector<Ns> load(streams);
  for (auto first = order.begin(); first != order.end();) {
    const Ns length = std::max<Ns>(task_ns[*first], 1);
    const auto last = std::find_if(first + 1, order.end(),
                                   [&](int task) { return task_ns[task] * 100 < length * 85; });
    std::sort(first, last);
    for (; first != last; ++first) {
      const auto lightest = std::ranges::min_element(load);
      *lightest += length;
      assignment.stream_of_task[*first] = static_cast<int>(lightest - load.begin());
    }
  }
  return assignment;
}

}  // namespace tailwave
