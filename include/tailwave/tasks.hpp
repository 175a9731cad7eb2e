#pragma once

#include <algorithm>
#include <cstdint>
#include <deque>
#include <memory>
#include <string>

#include "tailwave/cuda.hpp"
#include "tailwave/workload.hpp"

namespace tailwave {

/// The short way to a workload: describe one task. It is made from (setup, index), and adds
/// enqueue(step, stream), spoil(stream) and correct(stream) to these. See Workload for each.
struct TaskDefaults {
  static int steps() { return 1; }
  static void reset(cudaStream_t /*stream*/) {}
  static std::int64_t scratch_bytes() { return 0; }
  static std::string obstacle(Launch /*launch*/) { return {}; }
};

template <class Task>
class TaskSet : public Workload {
 public:
  explicit TaskSet(const Setup& setup) : TaskSet(setup, setup.tasks) {}
  TaskSet(const Setup& setup, int count) : setup_(setup) {
    for (int index = 0; index < count; ++index) {
      tasks_.emplace_back(setup, index);
    }
  }

  int steps(int task) const override { return tasks_[task].steps(); }

  void enqueue(int task, int step, cudaStream_t stream) override {
    tasks_[task].enqueue(step, stream);
    check(cudaGetLastError());  // A workload file has a runtime of its own, which keeps its errors.
  }

  void reset(cudaStream_t stream) override {
    for (Task& task : tasks_) {
      task.reset(stream);
    }
  }

  void spoil(cudaStream_t stream) override {
    for (Task& task : tasks_) {
      task.spoil(stream);
    }
  }

  Verification verify(cudaStream_t stream) override {
    return std::ranges::all_of(tasks_, [&](Task& task) { return task.correct(stream); })
               ? Verification::equal
               : Verification::wrong;
  }

  std::string obstacle(Launch launch) const override { return tasks_.front().obstacle(launch); }

  std::int64_t scratch_bytes(int task) const override { return tasks_[task].scratch_bytes(); }

 protected:
  const Setup& setup() const { return setup_; }
  std::deque<Task>& tasks() { return tasks_; }

 private:
  Setup setup_;
  std::deque<Task> tasks_;
};

template <class Task>
std::unique_ptr<Workload> make_tasks(const Setup& setup) {
  return std::make_unique<TaskSet<Task>>(setup);
}

/// For Workload::remedy(): one `Batch` does the work of all `setup.tasks`.
template <class Batch>
std::unique_ptr<Workload> make_batch(const Setup& setup) {
  return std::make_unique<TaskSet<Batch>>(setup, 1);
}

template <class T>
void spoil_array(const DeviceArray<T>& array, cudaStream_t stream) {
  check(cudaMemsetAsync(array.data(), 0xa5, array.bytes(), stream));
}

}  // namespace tailwave
