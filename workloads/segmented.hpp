#pragma once

#include <memory>

#include "tailwave/tasks.hpp"

// The tasks of `sort` and of `reduce` as the segments of one call to CUB.
namespace tailwave {

std::unique_ptr<Workload> segmented_sort(const Setup& setup);
std::unique_ptr<Workload> segmented_reduce(const Setup& setup);

template <class Task, std::unique_ptr<Workload> (*Segmented)(const Setup&)>
class SegmentableTasks final : public TaskSet<Task> {
 public:
  explicit SegmentableTasks(const Setup& setup) : TaskSet<Task>(setup) {}

  std::unique_ptr<Workload> remedy(Remedy which) const override {
    return which == Remedy::batched ? Segmented(this->setup()) : nullptr;
  }
};

template <class Task, std::unique_ptr<Workload> (*Segmented)(const Setup&)>
std::unique_ptr<Workload> make_segmentable(const Setup& setup) {
  return std::make_unique<SegmentableTasks<Task, Segmented>>(setup);
}

}  // namespace tailwave
