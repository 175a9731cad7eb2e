#pragma once

#include <string>
#include <vector>

#include "tailwave/tasks.hpp"

namespace tailwave {

/// The parameters `n` and `sizes`, followed by a workload's own.
inline std::vector<Parameter> with_size(const std::string& items, const std::string& fallback,
                                        const std::vector<Parameter>& others = {}) {
  std::vector<Parameter> all = {{.name = "n", .help = items + " in a task", .fallback = fallback},
                                {.name = "sizes",
                                 .help = "A size for each task, such as 1M/2M/5M/10M",
                                 .type = Parameter::Type::counts,
                                 .replaces = "n"}};
  all.insert(all.end(), others.begin(), others.end());
  return all;
}

inline std::size_t task_size(const Setup& setup, int index) {
  const std::vector<std::int64_t> sizes =
      setup.arguments.counts(setup.arguments.has("sizes") ? "sizes" : "n");
  return sizes[index % sizes.size()];
}

}  // namespace tailwave
