#include "analysis/verdict/verdict.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

#include "analysis/timeline/overlap.hpp"
#include "base/cuda_settings.hpp"

namespace tailwave {
namespace {

constexpr double tolerated_kernel_time_error = 0.1;
/// What a kernel can lose in the program, where other work has had the caches since its last run.
constexpr double cold_start_ns = 1000;

Interval gain_over(const Row& before, const Row& after) {
  return ratio(median(before.samples), median(after.samples));
}

bool is_step(const Experiment& experiment) {
  return experiment.hotspot && experiment.hotspot->step;
}

/// A step's schedule is found for the user, so more streams are no more effort. They only have to
/// be measurably faster.
const Row* best_on_streams(const Experiment& experiment, Launch launch) {
  const Row* best = nullptr;
  for (const Row& row : experiment.rows) {
    if (row.ok() && row.schedule.launch == launch && !row.schedule.serial() &&
        (best == nullptr || gain_over(*best, row).value > 1.005)) {
      best = &row;
    }
  }
  return best;
}

/// What the options have to beat, besides the program as written. A step can lack `live` rows.
const Row* serial_replay(const Experiment& experiment) {
  const Row* const live = experiment.serial(Launch::live);
  if (live != nullptr || !is_step(experiment)) {
    return live;
  }
  const std::optional<HotspotFindings>& findings = experiment.hotspot->findings;
  return experiment.serial(findings && findings->uses_graphs ? Launch::graph : Launch::as_written);
}

std::vector<const Row*> options_by_effort(const Experiment& experiment) {
  std::vector<const Row*> options;
  for (const Row& row : experiment.rows) {
    const Launch launch = row.schedule.launch;
    if (row.ok() && (launch == Launch::live || launch == Launch::graph) && row.schedule.plain() &&
        &row != serial_replay(experiment) &&
        (!is_step(experiment) || row.schedule.serial() ||
         &row == best_on_streams(experiment, launch))) {
      options.push_back(&row);
    }
  }
  std::ranges::sort(options, {}, &Row::schedule);
  return options;
}

/// Whether the first or the second half of the samples, taken alone, proves the claim false.
bool a_half_refutes(const Row& serial, const Row& option, double threshold, bool claims_gain) {
  const std::size_t half = std::min(serial.samples.size(), option.samples.size()) / 2;
  if (half < fewest_samples) {
    return false;
  }
  return std::ranges::any_of(std::array{std::size_t{0}, half}, [&](std::size_t from) {
    const Interval gain = ratio(median(std::span(serial.samples).subspan(from, half)),
                                median(std::span(option.samples).subspan(from, half)));
    return claims_gain ? gain.high < threshold : gain.low >= threshold;
  });
}

/// Whether the program has the work on several streams, or in graphs, already.
bool already_concurrent(const Experiment& experiment) {
  return experiment.hotspot && experiment.hotspot->findings &&
         (experiment.hotspot->findings->uses_streams || experiment.hotspot->findings->uses_graphs);
}

/// Kernels that the program overlaps take longer there. A capture from another GPU or driver has
/// no times of the program's to be held against.
bool faithful(const Experiment& experiment) {
  const std::optional<double> ratio = kernel_time_ratio(experiment);
  if (!ratio) {
    return experiment.hotspot->kernel_ns == 0 && experiment.serial(Launch::as_written) == nullptr;
  }
  double tolerated = tolerated_kernel_time_error;
  for (const CapturedTask& task : experiment.hotspot->tasks) {
    tolerated += task.kernels * cold_start_ns / static_cast<double>(experiment.hotspot->kernel_ns);
  }
  return *ratio <= 1 + tolerated && (*ratio >= 1 - tolerated || already_concurrent(experiment));
}

Doubt doubt_in_surroundings(const Experiment& experiment, const Environment& environment) {
  if (launches_block(environment.settings)) {
    return Doubt::launch_blocking;
  }
  if (experiment.foreign_share > tolerated_foreign_share) {
    return Doubt::busy_gpu;
  }
  if (experiment.hotspot) {
    if (!faithful(experiment)) {
      return Doubt::unfaithful;
    }
    if (experiment.hotspot->independence == Independence::unchecked) {
      return Doubt::unchecked;
    }
  }
  return serial_replay(experiment) == nullptr ? Doubt::no_live : Doubt::none;
}

Doubt doubt_in_serial(const Row& serial, const std::vector<const Row*>& options, double threshold) {
  if (std::ranges::none_of(options, [](const Row* row) { return row->schedule.streams > 1; })) {
    return Doubt::no_streams;
  }
  for (const Row* option : options) {
    if (gain_over(serial, *option).high >= threshold) {
      return Doubt::wide_interval;
    }
    if (a_half_refutes(serial, *option, threshold, false)) {
      return Doubt::drift;
    }
  }
  return Doubt::none;
}

Verdict choose(const Row& serial, const Row& baseline, const std::vector<const Row*>& options,
               double threshold) {
  Verdict verdict{.choice = {&serial}, .best_without_graph = {&serial}};
  for (const Row* row : options) {
    const Option option{row, gain_over(baseline, *row)};
    const auto gains_over = [&](const Row& other) {
      return gain_over(other, *row).low >= threshold && option.speedup.low >= threshold;
    };
    if (row->schedule.launch != Launch::graph && gains_over(serial) &&
        option.speedup.value > verdict.best_without_graph.speedup.value) {
      verdict.best_without_graph = option;
    }
    if (gains_over(*verdict.choice.row)) {
      verdict.choice = option;
      verdict.best_other.reset();
    } else if (!verdict.best_other || option.speedup.value > verdict.best_other->speedup.value) {
      verdict.best_other = option;
    }
  }
  return verdict;
}

Advice advice_for(const Schedule& schedule) {
  if (schedule.launch == Launch::graph) {
    return schedule.streams > 1 ? Advice::streams_graph : Advice::graph;
  }
  return Advice::streams;
}

}  // namespace

Verdict judge(const Experiment& experiment, const Environment& environment, double min_gain) {
  if (experiment.any(Status::wrong) || experiment.any(Status::failed) ||
      !experiment.any(Status::ok)) {
    return {};
  }
  if (experiment.hotspot && experiment.hotspot->independence == Independence::dependent) {
    return {.advice = Advice::dependent};
  }
  if (const Doubt doubt = doubt_in_surroundings(experiment, environment); doubt != Doubt::none) {
    return {.advice = Advice::inconclusive, .doubt = doubt};
  }
  const double threshold = 1 + min_gain;
  const Row& serial = *serial_replay(experiment);
  const Row* const as_written = experiment.serial(Launch::as_written);
  const Row& baseline = as_written != nullptr ? *as_written : serial;
  const std::vector<const Row*> options = options_by_effort(experiment);
  Verdict verdict = choose(serial, baseline, options, threshold);
  if (verdict.choice.row == &serial) {
    const Row& faster = gain_over(baseline, serial).value > 1 ? serial : baseline;
    verdict.doubt = doubt_in_serial(faster, options, threshold);
  } else if (a_half_refutes(serial, *verdict.choice.row, threshold, true)) {
    verdict.doubt = Doubt::drift;
  }
  verdict.advice = verdict.doubt != Doubt::none    ? Advice::inconclusive
                   : verdict.choice.row == &serial ? Advice::stay_serial
                                                   : advice_for(verdict.choice.row->schedule);
  if (verdict.advice == Advice::stay_serial && as_written != nullptr &&
      already_concurrent(experiment)) {
    verdict.advice = Advice::keep;
  }
  return verdict;
}

const Row* planned_row(const Experiment& experiment, double min_gain) {
  const Row* const serial = serial_replay(experiment);
  const Row* const as_written = experiment.serial(Launch::as_written);
  const Row* const choice = serial == nullptr
                                ? nullptr
                                : choose(*serial, as_written != nullptr ? *as_written : *serial,
                                         options_by_effort(experiment), 1 + min_gain)
                                      .choice.row;
  return choice != nullptr && !choice->schedule.serial()
             ? choice
             : best_on_streams(experiment, Launch::graph);
}

std::optional<double> kernel_time_ratio(const Experiment& experiment) {
  for (const Launch launch : {Launch::live, Launch::gated, Launch::graph}) {
    if (const Row* row = experiment.serial(launch);
        row != nullptr && row->records && experiment.hotspot && experiment.hotspot->kernel_ns > 0) {
      return static_cast<double>(measure_overlap(row->records->ops).kernel_sum_ns) /
             static_cast<double>(experiment.hotspot->kernel_ns);
    }
  }
  return std::nullopt;
}

std::optional<std::int64_t> graph_payback_launches(const Experiment& experiment,
                                                   const Verdict& verdict) {
  const double saved_ns = (median(verdict.best_without_graph.row->samples).value -
                           median(verdict.choice.row->samples).value) /
                          experiment.plan.iterations;
  if (saved_ns <= 0) {
    return std::nullopt;
  }
  return std::llround(
      std::ceil(static_cast<double>(verdict.choice.row->graph_build_ns) / saved_ns));
}

}  // namespace tailwave
