#include "runner/trial.hpp"

#include <algorithm>
#include <map>
#include <numeric>
#include <span>
#include <utility>

#include "base/clock.hpp"
#include "runner/graph.hpp"
#include "runner/ordered_workload.hpp"

namespace tailwave {
namespace {

// The longest time-out stays under a display watchdog's two seconds.
constexpr Ns shortest_timeout_ns = 50'000'000;
constexpr Ns longest_timeout_ns = 1'000'000'000;
constexpr Ns primed_below_ns = 2'000'000;

void spin_until(Ns time) {
  while (now_ns() < time) {
  }
}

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
  std::vector<int> steps_of_task(experiment.task_ns.size());
  for (const int task : assignment.issue_order) {
    steps_of_task[task] = workload.steps(task);
  }
  const auto* const ordered = dynamic_cast<const OrderedWorkload*>(&workload);
  if (const Timetable* const own = ordered != nullptr ? ordered->timetable() : nullptr) {
    streams_ = &gpu.streams_of(own->priority);
    set_steps(own->steps());
  } else {
    set_steps(place_steps(steps_of_task, assignment, schedule.order,
                          ordered != nullptr ? ordered->precedence() : Precedence()));
  }
  if (launch_ == Launch::live) {
    set_pace(workload.host_pace());
  } else if (launch_ == Launch::graph && ordered != nullptr) {
    own_work_ns_ = ordered->own_work_ns();
  }
}

void Trial::set_steps(const std::vector<PlacedStep>& placed) {
  step_count_ = placed.size();
  std::map<int, cudaEvent_t> done;
  for (const PlacedStep& step : placed) {
    for (const int position : step.waits_for) {
      done[position] =
          done.contains(position) ? done[position] : events_.emplace_back(make_event()).get();
    }
  }
  segments_.resize(1);
  for (int position = 0; position < std::ssize(placed); ++position) {
    const PlacedStep& each = placed[position];
    if (position > 0 && each.segment != placed[position - 1].segment) {
      segments_.emplace_back();
    }
    Segment& segment = segments_.back();
    segment.streams = std::max(segment.streams, each.stream + 1);
    Step& step = segment.steps.emplace_back(Step{each.task, each.step, streams_->at(each.stream)});
    for (const int earlier : each.waits_for) {
      step.waits_for.push_back(done[earlier]);
    }
    step.done = done.contains(position) ? done[position] : nullptr;
  }
}

void Trial::set_pace(const HostPace& pace) {
  paced_ = !pace.task_ns.empty();
  cudaStream_t last = std::ranges::max(stream_of_task_) > 0 ? nullptr : streams_->origin();
  for (Segment& segment : paced_ ? segments_ : std::span<Segment>()) {
    for (Step& step : segment.steps) {
      step.host_ns = (pace.task_ns.at(step.task) / workload_->steps(step.task)) +
                     (std::exchange(last, step.stream) != step.stream ? pace.switch_ns : 0);
    }
  }
}

void Trial::enqueue(const Step& step) {
  for (cudaEvent_t event : step.waits_for) {
    check(cudaStreamWaitEvent(step.stream, event));
  }
  workload_->enqueue(step.task, step.step, step.stream);
  if (step.done != nullptr) {
    check(cudaEventRecord(step.done, step.stream));
  }
}

void Trial::enqueue(Segment& segment) {
  if (segment.graph) {
    return check(cudaGraphLaunch(segment.graph.get(), streams_->origin()));
  }
  streams_->fork(segment.streams);
  Ns due = paced_ ? now_ns() : 0;
  for (Step& step : segment.steps) {
    if (paced_) {
      // A program does its own work first and the call last, so the wait comes before the call.
      due += step.host_ns;
      spin_until(due - step.call_ns);
      step.call_ns = wall_ns([&] { enqueue(step); });
    } else {
      enqueue(step);
    }
  }
  streams_->join(segment.streams);
}

void Trial::enqueue(int iterations) {
  for (int i = 0; i < iterations; ++i) {
    if (own_work_ns_ > 0) {
      spin_until(now_ns() + own_work_ns_);
    }
    for (Segment& segment : segments_) {
      if (&segment != segments_.data()) {
        streams_->synchronize();
      }
      enqueue(segment);
    }
  }
  check(cudaGetLastError());
}

Ns Trial::build_graph() {
  return wall_ns([&] {
    for (Segment& segment : segments_) {
      const auto work = [&] {
        enqueue(segment);
        check(cudaGetLastError());
      };
      // Without the flag, all kernels get the priority of the stream that launches the graph.
      segment.graph =
          instantiate(capture_graph(streams_->origin(), work),
                      streams_ == &gpu_->streams ? 0 : cudaGraphInstantiateFlagUseNodePriority);
      check(cudaGraphUpload(segment.graph.get(), streams_->origin()));
    }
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
  per_gate_ = std::min(per_gate_, std::max(1, 512 / std::max(1, static_cast<int>(step_count_))));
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
