#include "runner/timing.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <limits>

#include "runner/blocks.hpp"
#include "runner/remedies.hpp"
#include "runner/sampler.hpp"
#include "runner/trial.hpp"
#include "runner/watch.hpp"

namespace tailwave {
namespace {

constexpr std::string_view gate_timed_out =
    "the gate timed out: the work synchronizes, or overfills the launch queue (about 1,000 "
    "operations)";

/// Enough to show the steady state of a loop, and few enough to store.
constexpr int most_traced_iterations = 8;

/// Each schedule holds a list of them, and a sample of so many takes half a minute.
constexpr std::int64_t most_steps = 10'000'000;

struct Contender {
  Row* row;
  Trial trial;
};

void reject(Row& row, Status status, std::string_view reason) {
  row.status = status;
  row.reason = reason;
}

void check_steps(const Workload& workload, int tasks) {
  std::int64_t steps = 0;
  for (int task = 0; task < tasks; ++task) {
    steps += workload.steps(task);
  }
  if (steps > most_steps) {
    throw DoesNotFit(
        fmt::format("the tasks have {} steps, and the limit is {}", steps, most_steps));
  }
}

/// Each task's length on its own: the shortest of three runs, of which the first loads kernels.
std::vector<Ns> time_tasks(GpuResources& gpu, Workload& workload, int tasks) {
  cudaStream_t stream = gpu.streams.origin();
  const OwnedEvent start = make_event(cudaEventDefault);
  const OwnedEvent end = make_event(cudaEventDefault);
  std::vector<Ns> shortest(tasks, std::numeric_limits<Ns>::max());
  for (int run = 0; run < 3; ++run) {
    workload.reset(stream);
    for (int task = 0; task < tasks; ++task) {
      check(cudaEventRecord(start.get(), stream));
      for (int step = 0; step < workload.steps(task); ++step) {
        workload.enqueue(task, step, stream);
      }
      check(cudaGetLastError());
      check(cudaEventRecord(end.get(), stream));
      gpu.streams.synchronize();
      shortest[task] = std::min(shortest[task], elapsed_ns(start, end));
    }
  }
  return shortest;
}

/// Finds out whether the workload can use the row's launch mode.
void set_up(Trial& trial, Row& row) {
  if (row.schedule.launch == Launch::graph) {
    try {
      row.graph_build_ns = trial.build_graph();
    } catch (const std::exception& error) {
      return reject(row, Status::unavailable,
                    fmt::format("the work cannot be captured as a graph: {}", error.what()));
    }
  }
  trial.warm_up();
  if (row.schedule.launch == Launch::gated && !trial.fit_gate()) {
    reject(row, Status::unavailable, gate_timed_out);
  }
}

void verify(GpuResources& gpu, Workload& workload, Trial& trial, Row& row) {
  workload.spoil(gpu.streams.origin());
  trial.prepare();
  trial.time(1);
  const Verification result = workload.verify(gpu.streams.origin());
  row.nondeterministic = result == Verification::nondeterministic;
  if (result == Verification::wrong) {
    reject(row, Status::wrong, "wrong result: the output differs from the reference");
  }
}

std::string obstacle(Remedies& remedies, const Schedule& schedule) {
  try {
    return remedies.with(schedule).obstacle(schedule.launch);
  } catch (const DoesNotFit& error) {
    return error.what();
  }
}

std::vector<Contender> enter(GpuResources& gpu, Remedies& remedies, Experiment& experiment) {
  const Plan& plan = experiment.plan;
  experiment.task_ns = time_tasks(gpu, remedies.with({.streams = plan.tasks}), plan.tasks);
  experiment.rows.assign(plan.schedules.size(), {});
  std::vector<Contender> contenders;
  for (std::size_t i = 0; i < plan.schedules.size(); ++i) {
    Row& row = experiment.rows[i];
    row.schedule = plan.schedules[i];
    if (const std::string why = obstacle(remedies, row.schedule); !why.empty()) {
      reject(row, Status::unavailable, why);
      continue;
    }
    Workload& workload = remedies.with(row.schedule);
    Trial trial(gpu, workload, experiment, row.schedule);
    row.stream_of_task = trial.stream_of_task();
    set_up(trial, row);
    if (row.ok()) {
      verify(gpu, workload, trial, row);
    }
    if (row.ok()) {
      contenders.push_back({&row, std::move(trial)});
    }
  }
  return contenders;
}

/// Gated rows are compared with each other, so all break their iterations at the same points.
void align_gates(std::vector<Contender>& contenders) {
  int fewest = std::numeric_limits<int>::max();
  for (const Contender& each : contenders) {
    fewest = std::min(fewest, each.trial.unbroken_iterations());
  }
  for (Contender& each : contenders) {
    if (each.row->schedule.launch == Launch::gated) {
      each.trial.limit_unbroken_iterations(fewest);
    }
    each.row->traced_iterations =
        std::min(each.trial.unbroken_iterations(), most_traced_iterations);
    each.row->untraced = true;
  }
}

void sample(GpuResources& gpu, std::vector<Contender>& contenders, Experiment& experiment) {
  const Plan& plan = experiment.plan;
  std::vector<Measurement> measurements;
  measurements.reserve(contenders.size());
  for (Contender& each : contenders) {
    measurements.emplace_back([&trial = each.trial, &plan] {
      trial.prime();
      trial.prepare();
      return trial.time(plan.iterations);
    });
  }
  DisturbanceWatch watch([&] { return gpu.disturbance.foreign_share(gpu.streams.origin()); });
  std::vector<std::vector<Ns>> samples = sample_interleaved(
      measurements, plan.sampling, [&](Ns length) { watch.after_round(length); });
  experiment.foreign_share = watch.foreign_share();
  for (std::size_t i = 0; i < contenders.size(); ++i) {
    contenders[i].row->samples = std::move(samples[i]);
    if (contenders[i].row->samples.empty()) {
      reject(*contenders[i].row, Status::unavailable, gate_timed_out);
    }
  }
}

/// Of the streams that have a hardware queue each by default.
std::optional<std::vector<Ns>> kernel_gaps(GpuResources& gpu, const Plan& plan) {
  const int streams = std::min(std::ranges::max(plan.schedules, {}, &Schedule::streams).streams, 8);
  std::vector<Ns> gaps;
  for (int stream = 0; stream < streams; ++stream) {
    const std::optional<Ns> gap = gpu.gate.kernel_gap_ns(gpu.streams.at(stream));
    if (!gap) {
      return std::nullopt;
    }
    gaps.push_back(*gap);
  }
  return gaps;
}

}  // namespace

void time_schedules(GpuResources& gpu, Workload& workload, Experiment& experiment) {
  check_steps(workload, experiment.plan.tasks);
  Remedies remedies(workload);
  std::vector<Contender> contenders = enter(gpu, remedies, experiment);
  align_gates(contenders);
  for (int task = 0; task < experiment.plan.tasks; ++task) {
    experiment.scratch_bytes.push_back(workload.scratch_bytes(task));
  }
  sample(gpu, contenders, experiment);
  experiment.kernel_gap_ns = kernel_gaps(gpu, experiment.plan);
  if (experiment.plan.trace) {
    record_blocks(gpu, workload, experiment);
  }
}

}  // namespace tailwave
