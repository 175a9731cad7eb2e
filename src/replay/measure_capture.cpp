#include "replay/measure_capture.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "analysis/verdict/verdict.hpp"
#include "base/statistics.hpp"
#include "base/units.hpp"
#include "plan/step_description.hpp"
#include "replay/captured_workload.hpp"
#include "replay/step_planner.hpp"
#include "runner/environment.hpp"
#include "runner/timing.hpp"
#include "runner/tracing.hpp"

namespace tailwave {
namespace {

/// One instance that stands for several costs the program that many times as much.
void multiply(ProgramTimes& times, int copies) {
  for (Ns& sample : times.samples) {
    sample *= copies;
  }
  times.kernel_ns *= copies;
  times.own_work_ns *= copies;
  times.host_ns.resize(times.host_ns.size() * copies, Ns{times.host_ns[0]});
}

std::vector<std::string> notes_on(const Capture& capture, const Hotspot& hotspot, Ns switch_ns) {
  std::vector<std::string> notes = capture.notes;
  if (!capture.pattern.empty()) {
    notes.push_back(fmt::format("The capture begins with instance {} of the program.",
                                capture.first_instance + 1));
  }
  if (capture.copies > 1) {
    notes.push_back(
        fmt::format("One instance stands for {0} tasks, which share what it only reads. The "
                    "as-written time is {0} times its own.",
                    capture.copies));
  }
  if (switch_ns > 0) {
    notes.push_back(
        fmt::format("Live rows allow the host {} for each change of stream (--switch-cost).",
                    format_duration(static_cast<double>(switch_ns))));
  }
  if (std::ranges::any_of(hotspot.tasks, &CapturedTask::before_range)) {
    notes.emplace_back(
        "Work that was queued between two instances is timed too, on the stream of the task whose "
        "output it reads.");
  }
  return notes;
}

/// The fastest graph, if the host did not have to wait. A copy to pageable memory is a wait too.
Ns time_without_barriers(GpuResources& gpu, const Stage& stage, CheckedHotspot& checked,
                         CapturedWorkload::Options options, Plan plan, bool plans) {
  options.keep_barriers = false;
  CapturedWorkload workload(stage.capture, checked, options);
  std::erase_if(plan.schedules, [](const Schedule& each) { return each.launch != Launch::graph; });
  for (const Schedule& schedule : plans ? plan.schedules : std::vector<Schedule>()) {
    const StepWork work = step_work(stage.capture, checked.survey, checked.graph);
    if (!schedule.serial()) {
      workload.assign(schedule, list_schedule(workload.precedence(), work.ns, {schedule.streams}),
                      *checked.renamed);
    }
  }
  plan.sampling.max_seconds /= plans ? 5 : 1;
  Experiment experiment{.plan = plan};
  const auto use = [&](const HostBuffers& host) {
    checked.original->use(host);
    checked.renamed->use(host);
  };
  const HostBuffers pinned(stage.file, true);
  use(pinned);
  time_schedules(gpu, workload, experiment);
  use(stage.host);
  Ns fastest = 0;
  for (const Row& row : experiment.rows) {
    if (row.ok()) {
      const Ns time = std::llround(median(row.samples).value);
      fastest = fastest > 0 ? std::min(fastest, time) : time;
    }
  }
  return fastest;
}

/// Any two operations of a step may turn out to run side by side, as far as memory allows.
RenamingGoal free_everything() {
  std::size_t free = 0;
  std::size_t total = 0;
  check(cudaMemGetInfo(&free, &total));
  return {[](int earlier, int later) { return earlier != later; }, free / 4};
}

/// Streams without a graph can gain only where the host is ahead of the GPU.
bool host_is_ahead(const Capture& capture, const ProgramTimes& times) {
  return std::ranges::none_of(capture.operations, &Operation::in_graph) &&
         static_cast<double>(times.host_ns[0]) < 0.85 * median(times.samples).value;
}

/// A step's buffers are renamed for each timetable, and what was not observed keeps its order.
void as_step(Hotspot& hotspot) {
  HotspotFindings& findings = *hotspot.findings;
  findings.copies.clear();
  hotspot.tasks[0].cloned_bytes = 0;
  hotspot.step.emplace();
  if (findings.blind_spot && (findings.blind_spot->kind == Blindness::unobserved ||
                              findings.blind_spot->kind == Blindness::order_matters)) {
    hotspot.independence = Independence::independent;
  }
}

void add_program(const Capture& capture, const ProgramTimes& times, bool same_machine, Ns switch_ns,
                 Experiment& experiment) {
  Hotspot& hotspot = *experiment.hotspot;
  hotspot.findings->own_work_ns = times.own_work_ns;
  hotspot.varying_shapes = times.varying_shapes;
  hotspot.notes = notes_on(capture, hotspot, experiment.serial(Launch::live) ? switch_ns : 0);
  for (std::size_t task = 0; task < hotspot.tasks.size(); ++task) {
    hotspot.tasks[task].host_ns = times.host_ns[task];
  }
  if (!same_machine) {
    hotspot.notes.push_back(fmt::format(
        "The program ran on the {} with driver {}, so there is no as-written row, and speed-ups "
        "are over the serial replay.",
        capture.environment.device.name, capture.environment.driver));
    return;
  }
  hotspot.kernel_ns = times.kernel_ns;
  hotspot.notes.push_back(times.source);
  if (!times.samples.empty()) {
    experiment.rows.insert(experiment.rows.begin(),
                           {.schedule = {.launch = Launch::as_written},
                            .stream_of_task = std::vector<int>(hotspot.tasks.size()),
                            .samples = times.samples});
  }
}

}  // namespace

void measure_capture(Stage& stage, Survey survey, ProgramTimes times, const ReplayJob& job,
                     Progress& progress, Run run,
                     const std::function<void(const Run&)>& hand_over) {
  const Capture& capture = stage.capture;
  Experiment& experiment = run.experiments.at(0);
  run.environment = describe_environment();
  experiment.connections = connections_in_use();
  multiply(times, capture.copies);

  const bool same_machine = capture.environment.device.name == run.environment.device.name &&
                            capture.environment.driver == run.environment.driver;
  if (job.plans) {
    times.host_ns = {std::ranges::fold_left(times.host_ns, Ns{0}, std::plus())};
    if (same_machine && !times.samples.empty() && !host_is_ahead(capture, times)) {
      std::erase_if(experiment.plan.schedules,
                    [](const Schedule& each) { return each.launch == Launch::live; });
    }
  }

  GpuResources gpu(std::ranges::max(experiment.plan.schedules, {}, &Schedule::streams).streams);
  CheckedHotspot checked = check_hotspot(stage, std::move(survey), job.failures,
                                         job.plans ? free_everything() : RenamingGoal(), progress);
  Hotspot hotspot =
      describe_hotspot(capture, checked.survey, checked.graph, checked.outcome, job.no_survey);
  const CapturedWorkload::Options options{{times.host_ns, job.switch_ns}, times.own_work_ns};
  CapturedWorkload workload(capture, checked, options);
  std::optional<StepBench> bench;
  std::optional<StepPlanner> planner;
  if (job.plans) {
    as_step(hotspot);
    planner.emplace(bench.emplace(gpu, stage, checked, options, experiment.plan), experiment.plan);
    planner->search(workload);
  }
  time_schedules(gpu, workload, experiment);
  if (workload.has_barriers()) {
    hotspot.findings->without_waits_ns =
        time_without_barriers(gpu, stage, checked, options, experiment.plan, job.plans);
  }
  experiment.hotspot = std::move(hotspot);
  add_program(capture, times, same_machine, job.switch_ns, experiment);
  if (planner) {
    experiment.scratch_bytes = {0};
    if (const Row* const best = planned_row(experiment, run.min_gain)) {
      experiment.hotspot->step = planner->describe(best->schedule);
    }
  }
  hand_over(run);

  trace_schedules(gpu, workload, run.environment.device, experiment);
  hand_over(run);
}

}  // namespace tailwave
