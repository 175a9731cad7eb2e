#pragma once

#include <algorithm>
#include <functional>
#include <queue>
#include <type_traits>
#include <utility>
#include <vector>

namespace tailwave {

/// The indices of `after`, each later than those that it lists. Of the indices that could come
/// next, that with the lowest key does.
template <class Key>
std::vector<int> topological_order(const std::vector<std::vector<int>>& after, Key key) {
  using Entry = std::pair<std::invoke_result_t<Key, int>, int>;
  std::priority_queue<Entry, std::vector<Entry>, std::greater<>> ready;
  std::vector<std::vector<int>> successors(after.size());
  std::vector<std::size_t> unmet(after.size());
  for (int index = 0; index < std::ssize(after); ++index) {
    for (const int earlier : after[index]) {
      successors[earlier].push_back(index);
    }
    unmet[index] = after[index].size();
    if (unmet[index] == 0) {
      ready.emplace(key(index), index);
    }
  }
  std::vector<int> order;
  while (!ready.empty()) {
    order.push_back(ready.top().second);
    ready.pop();
    for (const int next : successors[order.back()]) {
      if (--unmet[next] == 0) {
        ready.emplace(key(next), next);
      }
    }
  }
  return order;
}

}  // namespace tailwave
