#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "tailwave/cuda.hpp"
#include "tailwave/workload.hpp"

namespace tailwave {

/// What a built-in task does unless it says otherwise. A task is made from (setup, index) and
/// adds enqueue(step, stream), spoil(stream) and correct(stream). None overwrites its input.
struct TaskDefaults {
  static int steps() { return 1; }
  static std::int64_t scratch_bytes() { return 0; }
  static std::string obstacle(Launch /*launch*/) { return {}; }
};

template <class Task>
class TaskSet final : public Workload {
 public:
  explicit TaskSet(const Setup& setup) {
    tasks_.reserve(setup.tasks);
    for (int index = 0; index < setup.tasks; ++index) {
      tasks_.emplace_back(setup, index);
    }
  }

  int steps(int task) const override { return tasks_[task].steps(); }

  void enqueue(int task, int step, cudaStream_t stream) override {
    tasks_[task].enqueue(step, stream);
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

 private:
  std::vector<Task> tasks_;
};

template <class Task>
std::unique_ptr<Workload> make_tasks(const Setup& setup) {
  return std::make_unique<TaskSet<Task>>(setup);
}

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

template <class T>
void spoil_array(const DeviceArray<T>& array, cudaStream_t stream) {
  check(cudaMemsetAsync(array.data(), 0xa5, array.bytes(), stream));
}

}  // namespace tailwave
