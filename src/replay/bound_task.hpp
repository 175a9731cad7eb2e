#pragma once

#include <vector>

#include "cupti/driver.hpp"
#include "replay/operation.hpp"

namespace tailwave {

/// A task's operations with their pointers moved into one mirror.
class BoundTask {
 public:
  BoundTask(const Task& task, const PageMap& map, Address base) : task_(&task) {
    for (const Operation& operation : task.operations) {
      words_.push_back(map.relocate(operation.words, operation.pointers, base));
    }
  }

  int steps() const { return static_cast<int>(words_.size()); }

  void enqueue(int step, CUstream stream) {
    check(task_->operations[step].issue(words_[step].data(), stream));
  }

  void enqueue_all(CUstream stream) {
    for (int step = 0; step < steps(); ++step) {
      enqueue(step, stream);
    }
  }

 private:
  const Task* task_;
  std::vector<std::vector<std::uint64_t>> words_;
};

}  // namespace tailwave
