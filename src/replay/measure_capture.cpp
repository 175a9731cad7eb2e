#include "replay/measure_capture.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/statistics.hpp"
#include "base/units.hpp"
#include "replay/captured_workload.hpp"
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
  notes.push_back(fmt::format("The capture begins with instance {} of the program.",
                              capture.first_instance + 1));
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
                         CapturedWorkload::Options options, Plan plan) {
  options.keep_barriers = false;
  CapturedWorkload workload(stage.capture, checked, options);
  std::erase_if(plan.schedules, [](const Schedule& each) { return each.launch != Launch::graph; });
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

}  // namespace

void measure_capture(Stage& stage, Survey survey, ProgramTimes times, const ReplayJob& job,
                     Progress& progress, Run run,
                     const std::function<void(const Run&)>& hand_over) {
  const Capture& capture = stage.capture;
  Experiment& experiment = run.experiments.at(0);
  run.environment = describe_environment();
  experiment.connections = connections_in_use();
  multiply(times, capture.copies);

  GpuResources gpu(std::ranges::max(experiment.plan.schedules, {}, &Schedule::streams).streams);
  CheckedHotspot checked = check_hotspot(stage, std::move(survey), job.failures, progress);
  Hotspot hotspot =
      describe_hotspot(capture, checked.survey, checked.graph, checked.outcome, job.no_survey);
  const CapturedWorkload::Options options{{times.host_ns, job.switch_ns}, times.own_work_ns};
  CapturedWorkload workload(capture, checked, options);
  time_schedules(gpu, workload, experiment);
  if (workload.has_barriers()) {
    hotspot.findings->without_waits_ns =
        time_without_barriers(gpu, stage, checked, options, experiment.plan);
  }

  hotspot.findings->own_work_ns = times.own_work_ns;
  hotspot.varying_shapes = times.varying_shapes;
  hotspot.notes = notes_on(capture, hotspot, job.switch_ns);
  for (std::size_t task = 0; task < hotspot.tasks.size(); ++task) {
    hotspot.tasks[task].host_ns = times.host_ns[task];
  }
  if (const Environment& then = capture.environment;
      then.device.name == run.environment.device.name && then.driver == run.environment.driver) {
    hotspot.kernel_ns = times.kernel_ns;
    hotspot.notes.push_back(times.source);
    experiment.rows.insert(experiment.rows.begin(),
                           {.schedule = {.launch = Launch::as_written},
                            .stream_of_task = std::vector<int>(hotspot.tasks.size()),
                            .samples = times.samples});
  } else {
    hotspot.notes.push_back(fmt::format(
        "The program ran on the {} with driver {}, so there is no as-written row, and speed-ups "
        "are over the serial replay.",
        then.device.name, then.driver));
  }
  experiment.hotspot = std::move(hotspot);
  hand_over(run);

  trace_schedules(gpu, workload, run.environment.device, experiment);
  hand_over(run);
}

}  // namespace tailwave
