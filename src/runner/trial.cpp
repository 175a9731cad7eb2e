#include "runner/trial.hpp"

#include <algorithm>
#include <numeric>
#include <span>
#include <utility>

#include "base/clock.hpp"
#include "runner/graph.hpp"
#include "schedule/assignment.hpp"

namespace tailwave {
namespace {

// The longest time-out stays under a display watchdog's two seconds.
constexpr Ns shortest_timeout_ns = 50'000'000;
constexpr Ns longest_timeout_ns = 1'000'000'000;
constexpr Ns primed_below_ns = 2'000'000;

}  // namespace

Trial::Trial(GpuResources& gpu, Workload& workload, const Experiment& experiment,
             const Schedule& schedule)
    : gpu_(&gpu),
      streams_(&gpu.streams_of(schedule.priority)),
      workload_(&workload),
      launch_(schedule.launch),
      cache_(experiment.plan.cache),
      per_gate_(experiment.plan.iterations),
      short_(std::reduce(experiment.task_ns.begin(), experiment.task_ns.end()) < primed_below_ns) {
  Assignment assignment = assign_tasks(experiment.task_ns, schedule.streams);
  stream_of_task_ = assignment.stream_of_task;
  if (schedule.remedy != Remedy::none) {
    assignment.issue_order = {0};
  }
  // Breadth order takes one step from each stream in turn. A stream still finishes one task before
  // it starts the next, as tasks that share its scratch memory must.
  std::vector<std::pair<int, Step>> by_turn;
  std::vector<int> queued(schedule.streams);
  for (const int task : assignment.issue_order) {
    const int stream = assignment.stream_of_task[task];
    streams_used_ = std::max(streams_used_, stream + 1);
    for (int step = 0; step < workload.steps(task); ++step) {
      by_turn.emplace_back(queued[stream]++, Step{task, step, streams_->at(stream)});
    }
  }
  if (schedule.order == Order::breadth) {
    std::ranges::stable_sort(by_turn, {}, &std::pair<int, Step>::first);
  }
  for (const auto& [turn, step] : by_turn) {
    steps_.push_back(step);
  }
  if (launch_ == Launch::live) {
    set_pace(workload.host_pace());
  }
}

void Trial::set_pace(const HostPace& pace) {
  paced_ = !pace.task_ns.empty();
  cudaStream_t last = streams_used_ > 1 ? nullptr : streams_->origin();
  for (Step& step : paced_ ? steps_ : std::span<Step>()) {
    step.host_ns = (pace.task_ns.at(step.task) / workload_->steps(step.task)) +
                   (std::exchange(last, step.stream) != step.stream ? pace.switch_ns : 0);
  }
}

// A program does its own work first and the call last, so the wait comes before the call.
void Trial::enqueue_paced() {
  Ns due = now_ns();
  for (Step& step : steps_) {
    due += step.host_ns;
    while (now_ns() < due - step.call_ns) {
    }
    step.call_ns = wall_ns([&] { workload_->enqueue(step.task, step.step, step.stream); });
  }
}

void Trial::enqueue(int iterations) {
  for (int i = 0; i < iterations; ++i) {
    if (graph_) {
      check(cudaGraphLaunch(graph_.get(), streams_->origin()));
      continue;
    }
    streams_->fork(streams_used_);
    if (paced_) {
      enqueue_paced();
    } else {
      for (const Step& step : steps_) {
        workload_->enqueue(step.task, step.step, step.stream);
      }
    }
    streams_->join(streams_used_);
  }
  check(cudaGetLastError());
}

Ns Trial::build_graph() {
  return wall_ns([&] {
    // Without the flag, all kernels get the priority of the stream that launches the graph.
    graph_ = instantiate(capture_graph(streams_->origin(), [&] { enqueue(1); }),
                         streams_ == &gpu_->streams ? 0 : cudaGraphInstantiateFlagUseNodePriority);
    check(cudaGraphUpload(graph_.get(), streams_->origin()));
    streams_->synchronize();
  });
}

void Trial::warm_up() {
  prepare();
  enqueue_ns_ = wall_ns([&] { enqueue(1); });
  streams_->synchronize();
}

void Trial::prime() {
  if (short_) {
    prepare();
    time(1);
  }
}

void Trial::prepare() {
  workload_->reset(gpu_->streams.origin());
  if (cache_ == Cache::flushed) {
    gpu_->flush_cache();
  }
  gpu_->streams.synchronize();
}

std::optional<Ns> Trial::time(int iterations) {
  if (launch_ != Launch::gated) {
    return wall_ns([&] {
      enqueue(iterations);
      streams_->synchronize();
    });
  }
  Ns total = 0;
  for (int done = 0; done < iterations; done += per_gate_) {
    const std::optional<Ns> part = time_gated(std::min(per_gate_, iterations - done));
    if (!part) {
      return std::nullopt;
    }
    total += *part;
  }
  return total;
}

std::optional<Ns> Trial::time_gated(int iterations) {
  const Ns timeout_ns =
      std::clamp(10 * enqueue_ns_ * iterations, shortest_timeout_ns, longest_timeout_ns);
  return gpu_->gate.time(streams_->origin(), timeout_ns, [&] { enqueue(iterations); });
}

bool Trial::fit_gate() {
  // No queue holds more, so larger counts would only cost a time-out each.
  per_gate_ = std::min(per_gate_, std::max(1, 512 / std::max(1, static_cast<int>(steps_.size()))));
  // One iteration gets a second try, in case the host was merely descheduled.
  for (int tries_at_one = 2; tries_at_one > 0;) {
    prepare();
    if (time_gated(per_gate_)) {
      return true;
    }
    tries_at_one -= per_gate_ == 1 ? 1 : 0;
    per_gate_ = std::max(1, per_gate_ / 2);
  }
  return false;
}

}  // namespace tailwave
