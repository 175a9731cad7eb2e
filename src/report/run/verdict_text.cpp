#include "report/run/verdict_text.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <vector>

#include "base/units.hpp"
#include "report/run/alternatives_text.hpp"
#include "report/run/findings_text.hpp"
#include "report/run/gain_text.hpp"
#include "report/run/step_text.hpp"

namespace tailwave {
namespace {

std::string option_text(const Row& row) {
  if (row.schedule.launch != Launch::graph) {
    return streams_text(row.schedule);
  }
  return row.schedule.streams > 1 ? "a graph on " + streams_text(row.schedule) : "a graph";
}

using Sentences = std::vector<std::string>;

std::string paragraph_of(Sentences sentences) {
  std::erase(sentences, "");
  return fmt::format("{}", fmt::join(sentences, " "));
}

std::string payback_text(const Evaluation& evaluation) {
  const Verdict& verdict = evaluation.verdict;
  const Option& plain = verdict.best_without_graph;
  const auto launches = graph_payback_launches(*evaluation.experiment, verdict);
  return fmt::format(
      "Without a graph, {}. {}.",
      plain.row->schedule.streams > 1
          ? fmt::format("{} give {}", option_text(*plain.row), interval_text(plain.speedup))
          : "stay serial",
      launches ? fmt::format("Building the graph has paid after {} launch{}", *launches,
                             *launches == 1 ? "" : "es")
               : "That is as fast");
}

/// A replay leaves out the program's waits and allocations, and that alone can be a gain.
std::string serial_share_text(const Evaluation& evaluation) {
  const Row& serial = *evaluation.experiment->serial(Launch::live);
  const double gain = evaluation.of(serial).speedup_vs_as_written.value_or(1);
  return gain < 1.15
             ? ""
             : fmt::format(
                   "The same launches on one stream, with nothing between them, already give {}.",
                   format_speedup(gain));
}

std::string unfaithful_text(const Experiment& experiment) {
  const std::optional<double> ratio = kernel_time_ratio(experiment);
  return ratio
             ? fmt::format(
                   "the serial replay's kernels take {} of the time that the program's do, so it "
                   "does not "
                   "stand for the program. If the captured instances were still warming up, pass "
                   "over them with --skip. If the program finds its data cold, try --cache "
                   "flushed.",
                   format_share(*ratio))
             : "without records, the replay's kernel time cannot be checked against the program's.";
}

/// Whether streams are worth the trouble, once there is a graph.
std::string graph_share_text(const Evaluation& evaluation) {
  const std::optional<double> alone = evaluation.graph_speedup();
  const std::optional<double> added = evaluation.streams_speedup();
  if (evaluation.verdict.choice.row->schedule.launch != Launch::graph || !alone || !added) {
    return {};
  }
  return evaluation.verdict.advice == Advice::graph
             ? fmt::format("Streams within it give {}.", format_speedup(*added))
             : fmt::format("A graph alone gives {}, and streams {} more.", format_speedup(*alone),
                           format_speedup(*added));
}

VerdictText advice_text(const Evaluation& evaluation) {
  const Verdict& verdict = evaluation.verdict;
  const Row& row = *verdict.choice.row;
  const std::string lead =
      paragraph_of({fmt::format("Use {}: {} on an otherwise idle GPU.", option_text(row),
                                interval_text(verdict.choice.speedup)),
                    graph_share_text(evaluation), reason_text(evaluation, row)});
  Sentences sentences;
  if (const auto bytes = static_cast<double>(extra_bytes(*evaluation.experiment, row));
      bytes >= 1e5) {
    sentences.push_back(fmt::format("It needs {} more.", format_bytes(bytes)));
  }
  if (row.schedule.launch == Launch::graph) {
    sentences.push_back(payback_text(evaluation));
  } else if (const Row* graph = evaluation.showcase(Launch::graph)) {
    const double added = (evaluation.of(row).time->value / evaluation.of(*graph).time->value) - 1;
    sentences.push_back(added < 0.005 ? "A graph would add nothing."
                                      : fmt::format("A graph would add {}.", format_share(added)));
  }
  if (const std::optional<Hotspot>& hotspot = evaluation.experiment->hotspot) {
    sentences.insert(sentences.end(), hotspot->conditions.begin(), hotspot->conditions.end());
    std::ranges::move(condition_sentences(*hotspot), std::back_inserter(sentences));
    sentences.push_back(serial_share_text(evaluation));
    if (row.schedule.launch == Launch::graph) {
      sentences.push_back(hotspot->varying_shapes);
      sentences.append_range(graph_conditions(*evaluation.experiment));
    }
    sentences.push_back(host_variation_text(*evaluation.experiment));
  }
  return {lead, sentences};
}

/// What the GPU alone makes of streams, which a verdict without a change leaves unsaid.
std::string gated_sentence(const Evaluation& evaluation) {
  const Row* row = evaluation.showcase(Launch::gated);
  if (row == nullptr || !evaluation.of(*row).speedup) {
    return {};
  }
  const RowFigures& figures = evaluation.of(*row);
  const std::optional<double> share = figures.overlap ? figures.overlap->share() : std::nullopt;
  return fmt::format(
      "With everything queued, {} give {}{}.", streams_text(row->schedule),
      interval_text(*figures.speedup),
      share ? fmt::format(", and kernels overlap {} of the time", format_share(*share)) : "");
}

std::string doubt_text(const Evaluation& evaluation, double min_gain) {
  switch (evaluation.verdict.doubt) {
    case Doubt::launch_blocking:
      return "CUDA_LAUNCH_BLOCKING is set, so no two kernels can overlap. Unset it.";
    case Doubt::busy_gpu:
      return fmt::format("other processes took {} of the GPU's time. Measure on an idle GPU.",
                         format_share(evaluation.experiment->foreign_share));
    case Doubt::no_live:
      return "a verdict needs the live launch mode, which was not measured.";
    case Doubt::no_streams:
      return "several streams were not measured live or as a graph.";
    case Doubt::drift:
      return "the first and the second half of the samples give different answers. Something "
             "disturbed the measurement: run it again.";
    case Doubt::unfaithful:
      return unfaithful_text(*evaluation.experiment);
    case Doubt::unchecked:
      return blind_spot_text(*evaluation.experiment->hotspot);
    case Doubt::wide_interval:
    case Doubt::none:
      break;
  }
  const Option& best = *evaluation.verdict.best_other;
  return fmt::format(
      "the best option, {}, gives {}, and the intervals do not settle whether any gains {:g}%. A "
      "finer --precision or a longer --max-time may.",
      option_text(*best.row), interval_text(best.speedup), min_gain * 100);
}

VerdictText dependent_text(const Evaluation& evaluation, double min_gain) {
  const Hotspot& hotspot = *evaluation.experiment->hotspot;
  if (!hotspot.findings) {
    return {fmt::format(
        "Dependent: {}. These tasks cannot run side by side; the times below are those of "
        "independent copies.",
        hotspot.dependence)};
  }
  VerdictText text{"Dependent: " + dependences_text(*hotspot.findings)};
  if (const Row* const row = evaluation.fastest(Launch::graph);
      row != nullptr && evaluation.of(*row).speedup) {
    text.lead +=
        fmt::format(" With every dependence kept as a wait, {} give {} within a graph.",
                    streams_text(row->schedule), interval_text(*evaluation.of(*row).speedup));
  }
  if (const double alone = evaluation.graph_speedup().value_or(0); alone >= 1 + min_gain) {
    text.conditions.push_back(
        fmt::format("A graph on one stream gives {}.", format_speedup(alone)));
  }
  return text;
}

std::string failure_text(const Experiment& experiment) {
  for (const Status status :
       {Status::wrong, Status::failed, Status::does_not_fit, Status::unavailable}) {
    if (const auto row = std::ranges::find(experiment.rows, status, &Row::status);
        row != experiment.rows.end()) {
      return fmt::format("No verdict: {}.", row->reason);
    }
  }
  return "No verdict: nothing was measured.";
}

std::string argument_text(const Experiment& experiment, const Argument& argument) {
  if (argument.value.find_first_not_of("0123456789/") != std::string::npos) {
    return argument.name + '=' + argument.value;
  }
  std::vector<std::string> counts;
  for (const std::int64_t count : experiment.arguments.counts(argument.name)) {
    counts.push_back(format_count(static_cast<double>(count)));
  }
  return fmt::format("{}={}", argument.name, fmt::join(counts, "/"));
}

}  // namespace

std::string streams_text(const Schedule& schedule) {
  if (schedule.remedy != Remedy::none) {
    return schedule.remedy == Remedy::batched ? "one batched launch" : "dependent launch";
  }
  if (schedule.serial()) {
    return "serial";
  }
  return fmt::format(
      "{} streams{}{}", schedule.streams,
      schedule.order == Order::breadth ? " in breadth order" : "",
      schedule.plain() ? "" : fmt::format(" of {} priority", name_of(schedule.priority)));
}

std::string VerdictText::joined() const { return paragraph_of({lead, paragraph_of(conditions)}); }

VerdictText verdict_text(const Evaluation& evaluation, double min_gain) {
  const Verdict& verdict = evaluation.verdict;
  const bool disturbed = verdict.doubt != Doubt::none && verdict.doubt != Doubt::no_live &&
                         verdict.doubt != Doubt::wide_interval;
  VerdictText text;
  if (verdict.advice == Advice::none) {
    text = {failure_text(*evaluation.experiment)};
  } else if (verdict.advice == Advice::dependent) {
    text = dependent_text(evaluation, min_gain);
  } else if (evaluation.planned != nullptr && !disturbed && verdict.doubt != Doubt::no_live) {
    text = step_text(evaluation, min_gain);
  } else if (verdict.advice == Advice::keep) {
    const Option& best = *verdict.best_other;
    text = {
        fmt::format("Keep the program's {}: no option that was measured gains {:g}% over them. The "
                    "best option, "
                    "{}, gives {}.",
                    evaluation.experiment->hotspot->findings->uses_streams ? "streams" : "graphs",
                    min_gain * 100, option_text(*best.row), interval_text(best.speedup))};
  } else if (verdict.advice == Advice::inconclusive) {
    text = {"Inconclusive: " + doubt_text(evaluation, min_gain),
            {disturbed ? "" : gated_sentence(evaluation)}};
  } else if (verdict.advice == Advice::stay_serial) {
    const Option& best = *verdict.best_other;
    // Over the program as written it may gain, but then so does the serial replay.
    const double over_serial = *evaluation.of(*best.row).speedup_vs_serial_live;
    text = {
        paragraph_of({fmt::format("Stay serial: no option that was measured gains {:g}%. The best "
                                  "option, {}, gives {}.",
                                  min_gain * 100, option_text(*best.row),
                                  over_serial < best.speedup.value ? format_speedup(over_serial)
                                                                   : interval_text(best.speedup)),
                      gated_sentence(evaluation)}),
        {serial_share_text(evaluation)}};
  } else {
    text = advice_text(evaluation);
  }
  if (verdict.advice != Advice::none && verdict.advice != Advice::dependent && !disturbed) {
    std::ranges::move(alternative_sentences(evaluation, min_gain),
                      std::back_inserter(text.conditions));
  }
  if (verdict.advice != Advice::none && !disturbed) {
    text.conditions.push_back(kept_waits_text(*evaluation.experiment));
  }
  std::erase(text.conditions, "");
  return text;
}

std::string experiment_title(const Experiment& experiment, const Run& run) {
  std::string title = experiment.workload;
  for (const Argument& argument : experiment.arguments.values) {
    title += ' ' + argument_text(experiment, argument);
  }
  title += experiment.hotspot && experiment.hotspot->step
               ? ", one step"
               : ", " + counted(experiment.plan.tasks, "task");
  if (experiment.plan.cache == Cache::flushed) {
    title += ", L2 flushed";
  }
  if (experiment.plan.iterations > 1) {
    title += ", " + counted(experiment.plan.iterations, "iteration");
  }
  if (run.experiments.front().connections != run.experiments.back().connections) {
    title += ", " + counted(experiment.connections, "connection");
  }
  return title;
}

}  // namespace tailwave
