#pragma once

#include <algorithm>
#include <atomic>
#include <functional>
#include <thread>
#include <vector>

namespace tailwave {

/// Calls `work` with each number below `count`. The error for the lowest number is the one thrown.
inline void in_parallel(std::size_t count, std::size_t most_threads,
                        const std::function<void(std::size_t)>& work) {
  std::vector<std::exception_ptr> errors(count);
  std::atomic<std::size_t> next = 0;
  const auto work_on = [&] {
    for (std::size_t i = next++; i < count; i = next++) {
      try {
        work(i);
      } catch (...) {
        errors[i] = std::current_exception();
        next = count;
      }
    }
  };
  {
    std::vector<std::jthread> helpers;
    while (helpers.size() + 1 <
           std::min<std::size_t>({std::thread::hardware_concurrency(), count, most_threads})) {
      helpers.emplace_back(work_on);
    }
    work_on();
  }
  for (const std::exception_ptr& error : errors) {
    if (error) {
      std::rethrow_exception(error);
    }
  }
}

}  // namespace tailwave
