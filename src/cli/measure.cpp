#include "cli/measure.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>

#include "base/kernel_name.hpp"
#include "cli/child.hpp"
#include "formats/progress.hpp"
#include "runner/environment.hpp"
#include "runner/runner.hpp"

namespace tailwave {
namespace {

int streams_needed(std::span<const Job> jobs) {
  int most = 1;
  for (const Job& job : jobs) {
    for (const Schedule& schedule : job.experiment.plan.schedules) {
      most = std::max(most, schedule.streams);
    }
  }
  return most;
}

Experiment carry_out(const Job& job, Rig& rig, const Device& device) {
  Experiment experiment = job.experiment;
  experiment.connections = connections_in_use();
  try {
    const auto workload =
        job.workload->create({experiment.arguments, experiment.plan.tasks, rig.streams.origin()});
    check(cudaDeviceSynchronize());
    measure(rig, *workload, device, experiment);
  } catch (const DoesNotFit& error) {
    experiment.fail(Status::does_not_fit, error.what());
  } catch (const std::bad_alloc&) {
    cudaGetLastError();
    experiment.fail(Status::does_not_fit, "does not fit in memory");
  } catch (const std::exception& error) {
    experiment.fail(Status::failed, fmt::format("failed: {}", error.what()));
  }
  return experiment;
}

/// In the child. Sends the environment, then each experiment, and stops after one that failed.
void work_through(std::span<const Job> jobs, int device, int pipe) {
  try {
    if (const int connections = jobs.front().experiment.connections; connections > 0) {
      setenv("CUDA_DEVICE_MAX_CONNECTIONS", std::to_string(connections).c_str(), 1);
    }
    select_device(device);
    Run part{.environment = describe_environment()};
    Rig rig(streams_needed(jobs));
    send_part(pipe, part);
    for (const Job& job : jobs) {
      part.experiments = {carry_out(job, rig, part.environment.device)};
      send_part(pipe, part);
      if (part.experiments[0].any(Status::failed)) {
        return;
      }
    }
  } catch (const std::exception& error) {
    send_error(pipe, error);
  }
}

void show_progress(std::string_view text) {
  if (isatty(STDERR_FILENO) != 0) {
    fmt::print(stderr, "\r\x1b[K{}", abridged(text, 79));
  }
}

/// Measures at least one more of the jobs, unless it is interrupted or throws.
void measure_some(std::span<const Job> all, int device, Run& run) {
  const std::span<const Job> rest = all.subspan(run.experiments.size());
  const std::span<const Job> batch(rest.begin(), std::ranges::find_if(rest, [&](const Job& job) {
                                     return job.experiment.connections !=
                                            rest[0].experiment.connections;
                                   }));
  Child child([&](int pipe) { work_through(batch, device, pipe); });
  const std::optional<std::string> greeting = child.read_line();
  if (!greeting) {
    if (Interruption::signal() == 0) {
      throw RunError("starting CUDA ended with " + child.ending());
    }
    return;
  }
  Environment environment = receive_part(*greeting).environment;
  if (run.experiments.empty()) {
    run.environment = std::move(environment);
  }
  for (const Job& job : batch) {
    show_progress(fmt::format("{}/{} {} {}", run.experiments.size() + 1, all.size(),
                              job.experiment.workload, job.experiment.arguments.joined(" ")));
    const std::optional<std::string> line = child.read_line();
    if (line) {
      run.experiments.push_back(std::move(receive_part(*line).experiments.at(0)));
    } else if (Interruption::signal() == 0) {
      Experiment& lost = run.experiments.emplace_back(job.experiment);
      lost.connections = lost.connections > 0 ? lost.connections : connections_in_use();
      lost.fail(Status::failed, "failed: the measuring process ended with " + child.ending());
    }
    if (Interruption::signal() != 0 || run.experiments.back().any(Status::failed)) {
      return;
    }
  }
  child.ending();
}

}  // namespace

void measure_jobs(std::span<const Job> jobs, int device, Run& run) {
  try {
    while (run.experiments.size() < jobs.size() && Interruption::signal() == 0) {
      measure_some(jobs, device, run);
    }
    if (run.experiments.size() < jobs.size()) {
      run.stopped = fmt::format("it was interrupted after {} of {} experiments",
                                run.experiments.size(), jobs.size());
    }
  } catch (const std::exception& error) {
    if (run.experiments.empty()) {
      throw;
    }
    run.stopped = error.what();
  }
  show_progress("");
}

bool run_failed(const Run& run) {
  const auto has = [](Status status) {
    return [=](const Experiment& experiment) { return experiment.any(status); };
  };
  return !run.stopped.empty() || std::ranges::any_of(run.experiments, has(Status::wrong)) ||
         std::ranges::any_of(run.experiments, has(Status::failed)) ||
         std::ranges::all_of(run.experiments, has(Status::does_not_fit));
}

}  // namespace tailwave
