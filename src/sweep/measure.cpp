#include "sweep/measure.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <utility>

#include "analysis/compare/environments.hpp"
#include "base/progress_line.hpp"
#include "process/child.hpp"
#include "runner/environment.hpp"
#include "runner/timing.hpp"
#include "runner/tracing.hpp"
#include "sweep/shard.hpp"

namespace tailwave {
namespace {

/// Timing a job, or tracing it. A process does all of its timing first, because CUPTI leaves
/// launches slower for good.
struct Pass {
  std::size_t job = 0;
  bool traces = false;
};

void note_failure(Experiment& experiment, const Pass& pass, Status status, const std::string& why) {
  if (!pass.traces) {
    return experiment.fail(status, why);
  }
  for (Row& row : experiment.rows) {
    row.no_records = row.records ? "" : "tracing " + why;
    row.untraced = false;
  }
}

bool awaits_tracing(const Row& row) { return row.ok() && row.untraced; }

class JobRunner {
 public:
  JobRunner(std::span<const Job> jobs, const MeasureOptions& options, Run& run)
      : jobs_(jobs), options_(&options), run_(&run) {}

  /// Measures the jobs from `first` on that have the same connections, and returns their end.
  std::size_t measure_batch(std::size_t first) {
    connections_ = jobs_[first].experiment.connections;
    std::vector<Pass> passes;
    std::vector<Pass> tracing;
    std::size_t job = first;
    for (; job < jobs_.size() && jobs_[job].experiment.connections == connections_; ++job) {
      const bool timed =
          job < run_->experiments.size() && !run_->experiments[job].any(Status::failed);
      if (!timed) {
        passes.push_back({job, false});
      }
      if (jobs_[job].experiment.plan.trace &&
          (!timed || std::ranges::any_of(run_->experiments[job].rows, awaits_tracing))) {
        tracing.push_back({job, true});
      }
    }
    passes.insert(passes.end(), tracing.begin(), tracing.end());
    for (std::span<const Pass> rest = passes; !rest.empty() && Interruption::signal() == 0;) {
      rest = rest.subspan(follow_child(rest));
    }
    return job;
  }

 private:
  /// The experiment as it stands before the pass.
  Experiment& begin(const Pass& pass) {
    if (!pass.traces) {
      run_->experiments.resize(std::max(run_->experiments.size(), pass.job + 1));
      Experiment& fresh = run_->experiments[pass.job] = jobs_[pass.job].experiment;
      fresh.connections = connections_ > 0 ? connections_ : connections_in_use();
    }
    return run_->experiments.at(pass.job);
  }

  /// A run has one environment, so it can only be finished in one like it.
  void adopt(const Environment& here) {
    Environment& known = run_->environment;
    if (run_->experiments.empty()) {
      known = here;
    } else if (here.device.name != known.device.name || here.driver != known.driver ||
               here.toolkit_cuda != known.toolkit_cuda ||
               (connections_ == 0 && here.settings != known.settings)) {
      throw InputError(fmt::format("this run cannot be finished here, because {}",
                                   fmt::join(environment_changes({known}, {here}), "; ")));
    }
    add_card(known, here);
  }

  /// CUPTI can hang, which must not cost the times. How long they took shows what is far too long.
  Ns deadline_of(const Pass& pass, Ns start) const {
    const auto timed = timing_ns_.find(pass.job);
    return pass.traces && timed != timing_ns_.end() ? start + 10'000'000'000 + (20 * timed->second)
                                                    : Child::never;
  }

  /// Returns how many of the passes it got through.
  std::size_t follow_child(std::span<const Pass> passes) {
    Child child([&](const Child::Send& send) { work_through(passes, send); });
    const std::optional<Environment> here = child.environment();
    if (!here) {
      return 0;
    }
    adopt(*here);
    for (std::size_t done = 0; done < passes.size(); ++done) {
      const Pass& pass = passes[done];
      const Experiment& job = jobs_[pass.job].experiment;
      show_progress(fmt::format("{} {}/{}: {} {}", pass.traces ? "Tracing" : "Timing", pass.job + 1,
                                jobs_.size(), job.workload, job.arguments.joined(" ")));
      const Ns start = now_ns();
      const Ns deadline = deadline_of(pass, start);
      std::optional<Run> part = child.next(deadline);
      if (!part && Interruption::signal() != 0) {
        return done;
      }
      if (!part) {
        note_failure(begin(pass), pass, Status::failed,
                     now_ns() > deadline ? "hung, and was stopped"
                                         : "failed: the process ended with " + child.ending());
        return done + 1;
      }
      if (!pass.traces) {
        timing_ns_[pass.job] = now_ns() - start;
      }
      begin(pass) = std::move(part->experiments.at(0));
      if (options_->progress) {
        options_->progress(pass.job);
      }
      if (!part->stopped.empty()) {
        return done + 1;
      }
    }
    child.ending();
    return passes.size();
  }

  /// In the child: sends the environment, then the experiment after each pass.
  void work_through(std::span<const Pass> passes, const Child::Send& send) {
    use_connections(connections_);
    select_device(options_->by_rank ? device_of_rank(options_->device) : options_->device);
    Run part{.environment = describe_environment()};
    if (options_->take_turns) {
      wait_for_turn(part.environment.gpu_uuid);
    }
    GpuResources gpu(streams_needed());
    send(part);
    for (const Pass& pass : passes) {
      Experiment& experiment = begin(pass);
      part.stopped = carry_out(pass, gpu, part.environment.device, experiment);
      // Nothing here needs a traced experiment again, and its records are most of its size.
      part.experiments = {pass.traces ? std::exchange(experiment, {}) : experiment};
      send(part);
      if (!part.stopped.empty()) {
        return;
      }
    }
  }

  /// Returns the failure, if there was one after which the context cannot be trusted.
  std::string carry_out(const Pass& pass, GpuResources& gpu, const Device& device,
                        Experiment& experiment) const {
    if (pass.traces && !experiment.any(Status::ok)) {
      return {};
    }
    try {
      const auto workload = jobs_[pass.job].workload->create(
          {experiment.arguments, experiment.plan.tasks, gpu.streams.origin()});
      check(cudaDeviceSynchronize());
      pass.traces ? trace_schedules(gpu, *workload, device, experiment)
                  : time_schedules(gpu, *workload, experiment);
    } catch (const DoesNotFit& error) {
      note_failure(experiment, pass, Status::does_not_fit, error.what());
    } catch (const std::bad_alloc&) {
      cudaGetLastError();
      note_failure(experiment, pass, Status::does_not_fit, "does not fit in memory");
    } catch (const std::exception& error) {
      std::string why = fmt::format("failed: {}", error.what());
      note_failure(experiment, pass, Status::failed, why);
      return why;
    }
    return {};
  }

  int streams_needed() const {
    int most = 1;
    for (const Job& job : jobs_) {
      most = std::max(
          most, std::ranges::max(job.experiment.plan.schedules, {}, &Schedule::streams).streams);
    }
    return most;
  }

  std::span<const Job> jobs_;
  const MeasureOptions* options_;
  Run* run_;
  int connections_ = 0;
  std::map<std::size_t, Ns> timing_ns_;  ///< By job.
};

}  // namespace

void measure_jobs(std::span<const Job> jobs, const MeasureOptions& options, Run& run) {
  const std::size_t resumed = run.experiments.size();
  run.stopped.clear();
  try {
    JobRunner runner(jobs, options, run);
    for (std::size_t next = 0; next < jobs.size() && Interruption::signal() == 0;) {
      next = runner.measure_batch(next);
    }
    if (Interruption::signal() != 0) {
      run.stopped = fmt::format("it was interrupted after timing {} of {} experiments",
                                run.experiments.size(), jobs.size());
    }
  } catch (const std::exception& error) {
    if (run.experiments.size() == resumed) {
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
