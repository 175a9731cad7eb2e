#include "replay/measure_capture.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "base/units.hpp"
#include "replay/poison_probe.hpp"
#include "runner/environment.hpp"
#include "runner/timing.hpp"
#include "runner/tracing.hpp"

namespace tailwave {
namespace {

std::string bytes_text(std::int64_t bytes) { return format_bytes(static_cast<double>(bytes)); }

std::vector<CapturedTask> describe_tasks(Survey& survey, const ProgramTimes& times) {
  std::vector<CapturedTask> tasks;
  for (const Footprint& footprint : survey.footprints()) {
    const Task& task = *footprint.task;
    const auto kernels =
        static_cast<int>(std::ranges::count(task.operations, OpKind::kernel, &Operation::kind));
    tasks.push_back({task.name, kernels, static_cast<int>(task.operations.size()) - kernels,
                     task.before_range, times.host_ns.at(tasks.size()),
                     static_cast<std::int64_t>(footprint.written.slots().size() * page_bytes)});
  }
  return tasks;
}

std::vector<std::string> conditions(const Capture& capture, const Experiment& experiment) {
  std::vector<std::string> sentences;
  std::vector<std::size_t> sharing;
  for (std::size_t task = 0; task < experiment.scratch_bytes.size(); ++task) {
    if (experiment.scratch_bytes[task] > 0) {
      sharing.push_back(task + 1);
    }
  }
  if (!sharing.empty()) {
    sentences.push_back(fmt::format(
        "{} write the same memory, such as scratch ({}): give each stream its own copy.",
        sharing.size() == experiment.scratch_bytes.size()
            ? "The tasks"
            : fmt::format("Tasks {}", fmt::join(sharing, ", ")),
        bytes_text(std::ranges::max(experiment.scratch_bytes))));
  }
  if (!capture.host_stalls.empty()) {
    sentences.push_back(
        fmt::format("Move the calls of {} out of the hotspot: they make the host wait, and the "
                    "replay leaves them out.",
                    fmt::join(capture.host_stalls, ", ")));
  }
  return sentences;
}

/// One instance that stands for several costs the program that many times as much.
Row as_written_row(const ProgramTimes& times, int copies, int tasks) {
  Row row{.schedule = {.launch = Launch::as_written}, .stream_of_task = std::vector<int>(tasks)};
  for (const Ns sample : times.samples) {
    row.samples.push_back(sample * copies);
  }
  return row;
}

Hotspot describe_hotspot(const Captured& captured, Survey& survey, const ProgramTimes& times,
                         const Experiment& experiment, int copies) {
  Hotspot hotspot{.tasks = describe_tasks(survey, times),
                  .kernel_ns = times.kernel_ns * copies,
                  .varying_shapes = times.varying_shapes,
                  .conditions = conditions(*captured.capture, experiment),
                  .notes = captured.notes};
  hotspot.notes.push_back(times.source);
  if (copies > 1) {
    hotspot.notes.push_back(
        fmt::format("One instance stands for {0} tasks, which share what it only reads. The "
                    "as-written time is {0} times its own.",
                    copies));
  }
  if (captured.switch_ns > 0) {
    hotspot.notes.push_back(
        fmt::format("Live rows allow the host {} for each change of stream (--switch-cost).",
                    format_duration(static_cast<double>(captured.switch_ns))));
  }
  if (std::ranges::any_of(hotspot.tasks, &CapturedTask::before_range)) {
    hotspot.notes.emplace_back(
        "Work that was queued between two instances counts as part of the second.");
  }
  return hotspot;
}

void measure(Captured& captured, Run& run, const std::function<void(const Run&)>& hand_over) {
  Experiment& experiment = run.experiments.at(0);
  const int tasks = experiment.plan.tasks;
  const int copies = tasks / static_cast<int>(captured.capture->tasks.size());
  const ProgramTimes times = program_times(captured.capture->tasks, captured.observations);

  GpuResources gpu(std::ranges::max(experiment.plan.schedules, {}, &Schedule::streams).streams);
  Survey survey(*captured.capture, gpu.streams.origin());
  CapturedWorkload workload(survey, tasks, {times.host_ns, captured.switch_ns});
  time_schedules(gpu, workload, experiment);
  experiment.rows.insert(experiment.rows.begin(), as_written_row(times, copies, tasks));
  Hotspot& hotspot =
      experiment.hotspot.emplace(describe_hotspot(captured, survey, times, experiment, copies));
  hand_over(run);

  trace_schedules(gpu, workload, run.environment.device, experiment);
  const std::vector<std::string> conditions_before = hotspot.conditions;
  const auto conclude = [&](const Dependence& found) {
    hotspot.independence = found.independence;
    hotspot.dependence = found.evidence;
    hotspot.conditions = conditions_before;
    hotspot.conditions.insert(hotspot.conditions.end(), found.notes.begin(), found.notes.end());
    hand_over(run);
  };
  PoisonProbe probe(survey, workload);
  conclude(find_dependence(hotspot.tasks, probe, conclude));
}

}  // namespace

void measure_capture(Captured captured, Run run, const std::function<void(const Run&)>& hand_over) {
  check(TAILWAVE_DRIVER(cuCtxSetCurrent)(captured.capture->context));
  check(cudaDeviceSynchronize());
  run.environment = describe_environment();
  run.experiments.at(0).connections = connections_in_use();
  measure(captured, run, hand_over);
}

}  // namespace tailwave
