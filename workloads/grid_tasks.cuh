#pragma once

#include <memory>
#include <vector>

#include "workloads/grid_task.cuh"

namespace tailwave {

template <class Task>
struct Batched : Task {
  Batched(const Setup& setup, int /*index*/) : Task(setup, 0, setup.tasks) {}
};

/// The kernels of all tasks as the steps of one, each free to start in the tail of the last.
template <class Task>
class Linked final : public TaskSet<Task> {
 public:
  explicit Linked(const Setup& setup) : TaskSet<Task>(setup) {
    cudaFuncAttributes built{};
    check(cudaFuncGetAttributes(&built, Task::kernel()));
    if (built.ptxVersion < 90) {
      throw DoesNotFit("dependent launch needs a GPU and a build for compute capability 9.0 on");
    }
  }

  int steps(int /*task*/) const override { return this->setup().tasks * TaskSet<Task>::steps(0); }

  void enqueue(int /*task*/, int step, cudaStream_t stream) override {
    const int each = TaskSet<Task>::steps(0);
    const Link opening = step == 0 ? Link::first : Link::independent;
    this->tasks()[step / each].hooks.link = step % each == 0 ? opening : Link::dependent;
    TaskSet<Task>::enqueue(step / each, step % each, stream);
  }
};

/// GridTasks, with both remedies and a record of their blocks.
template <class Task>
class GridTasks final : public TaskSet<Task> {
 public:
  explicit GridTasks(const Setup& setup) : TaskSet<Task>(setup) {}

  void enqueue(int task, int step, cudaStream_t stream) override {
    Task& chosen = this->tasks()[task];
    chosen.hooks.spans = spans_ == nullptr ? nullptr
                                           : spans_ + first_span_[task] +
                                                 (std::ptrdiff_t{step} * chosen.grid.blocks);
    TaskSet<Task>::enqueue(task, step, stream);
  }

  std::unique_ptr<Workload> remedy(Remedy which) const override {
    if (which == Remedy::batched) {
      return make_batch<Batched<Task>>(this->setup());
    }
    return std::make_unique<Linked<Task>>(this->setup());
  }

  std::optional<BlockTrace> record_blocks(const std::function<void()>& run) override {
    const Grid& grid = this->tasks().front().grid;
    const int sms = device_attribute(cudaDevAttrMultiProcessorCount);
    BlockTrace trace{.sms = sms, .slots_per_sm = grid.wave_blocks / sms, .grid = grid.blocks};
    first_span_ = {0};
    for (const Task& task : this->tasks()) {
      first_span_.push_back(first_span_.back() + (std::ptrdiff_t{task.grid.blocks} * task.steps()));
      trace.grid = task.grid.blocks == trace.grid ? trace.grid : 0;
    }
    if (first_span_.back() > most_block_spans) {
      return std::nullopt;
    }
    for (int task = 0; task < this->setup().tasks; ++task) {
      trace.spans.resize(first_span_[task + 1], {.task = task});
    }
    const DeviceArray<BlockSpan> spans(trace.spans.size());
    check(cudaMemcpy(spans.data(), trace.spans.data(), spans.bytes(), cudaMemcpyHostToDevice));
    check(cudaDeviceSynchronize());
    spans_ = spans.data();
    try {
      run();
    } catch (...) {
      spans_ = nullptr;
      throw;
    }
    spans_ = nullptr;
    check(cudaMemcpy(trace.spans.data(), spans.data(), spans.bytes(), cudaMemcpyDeviceToHost));
    return trace;
  }

 private:
  BlockSpan* spans_ = nullptr;
  std::vector<std::ptrdiff_t> first_span_;
};

template <class Task>
std::unique_ptr<Workload> make_grid_tasks(const Setup& setup) {
  return std::make_unique<GridTasks<Task>>(setup);
}

}  // namespace tailwave
