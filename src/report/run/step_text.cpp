#include "report/run/step_text.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <filesystem>

#include "base/units.hpp"
#include "report/run/findings_text.hpp"
#include "report/run/fork_sketch.hpp"
#include "report/run/gain_text.hpp"

namespace tailwave {
namespace {

/// Where the longest chain leaves less to gain than this, it is the reason that streams gain
/// little.
constexpr double chained_below = 1.2;

std::string place_text(const SourceLines& lines) {
  const std::string place =
      fmt::format("{}:{}{}", std::filesystem::path(lines.file).filename().string(), lines.first,
                  lines.last > lines.first ? fmt::format("–{}", lines.last) : "");
  return lines.function.empty() || lines.function == "<module>"
             ? place
             : fmt::format("{} ({})", lines.function, place);
}

class Answer {
 public:
  Answer(const Evaluation& evaluation, double min_gain)
      : evaluation_(&evaluation),
        experiment_(evaluation.experiment),
        hotspot_(&*experiment_->hotspot),
        step_(&*hotspot_->step),
        findings_(hotspot_->findings.value_or(HotspotFindings())),
        planned_(evaluation.planned),
        advice_(evaluation.verdict.advice),
        min_gain_(min_gain),
        streams_gain_(evaluation.streams_speedup().value_or(1)) {}

  VerdictText text() const {
    const bool forks = advice_ == Advice::streams || advice_ == Advice::streams_graph;
    VerdictText text{fmt::format("{} {} {}", now(), option(), forks ? first_change() : obstacle())};
    if (forks) {
      text.conditions = {reason_text(*evaluation_, *planned_), all_changes(), inside_calls(),
                         memory()};
      text.conditions.append_range(condition_sentences(*hotspot_));
    }
    if (advice_ == Advice::graph || advice_ == Advice::streams_graph) {
      text.conditions.push_back(hotspot_->varying_shapes);
      text.conditions.append_range(graph_conditions(*experiment_));
    }
    if (findings_.blind_spot) {
      text.conditions.push_back("There may be more to gain: " + blind_spot_text(*hotspot_));
    }
    text.conditions.push_back(advice_ >= Advice::streams ? host_variation_text(*experiment_) : "");
    return text;
  }

 private:
  std::string time_of(const Row& row) const {
    return format_duration(evaluation_->of(row).time->value);
  }

  std::string now() const {
    const Row* const program = experiment_->serial(Launch::as_written);
    const Row* const live = experiment_->serial(Launch::live);
    return program != nullptr ? fmt::format("A step takes {}.", time_of(*program))
           : live != nullptr
               ? fmt::format("Replayed on one stream, a step takes {}.", time_of(*live))
               : "The step was replayed as a graph.";
  }

  std::string option() const {
    const Verdict& verdict = evaluation_->verdict;
    const std::string streams = counted(planned_->schedule.streams, "stream");
    const std::string gain = format_speedup(verdict.choice.speedup.value);
    const Row* const graph = experiment_->serial(Launch::graph);
    const double alone = evaluation_->graph_speedup().value_or(1);
    switch (advice_) {
      case Advice::streams:
        return fmt::format("On {} it would take {} ({}), with no graph.", streams,
                           time_of(*planned_), gain);
      case Advice::graph:
        return fmt::format("As a CUDA graph it would take {} ({}).", time_of(*verdict.choice.row),
                           gain);
      case Advice::streams_graph:
        return graph != nullptr && alone >= 1 + min_gain_
                   ? fmt::format("As {} it would take {} ({}), and on {} {} ({} more).",
                                 findings_.uses_graphs ? "one CUDA graph" : "a CUDA graph",
                                 time_of(*graph), format_speedup(alone), streams,
                                 time_of(*planned_), format_speedup(streams_gain_))
                   : fmt::format(
                         "As a CUDA graph on {} it would take {} ({}), where a graph on one gives "
                         "{}.",
                         streams, time_of(*planned_), gain, format_speedup(alone));
      default:
        return fmt::format(
            "{}: the best option gives {}.",
            advice_ == Advice::inconclusive
                ? fmt::format("It is not clear whether any change gains {:g}%", min_gain_ * 100)
            : advice_ == Advice::keep
                ? fmt::format("Keep its {}", findings_.uses_streams ? "streams" : "graphs")
                : "There is nothing to gain",
            interval_text(verdict.best_other.value_or(Option()).speedup));
    }
  }

  /// Why streams are not worth the trouble.
  std::string obstacle() const {
    const std::string gain = format_speedup(streams_gain_);
    if (streams_gain_ >= 1 + min_gain_) {
      return fmt::format("Streams give {} over one stream{}.", gain,
                         advice_ == Advice::keep ? ", which the program has already" : "");
    }
    const auto work = static_cast<double>(step_->work_ns);
    const auto chain = static_cast<double>(step_->critical_path_ns);
    return fmt::format(
        "Streams give only {}, because {}.", gain,
        findings_.own_work_ns > step_->work_ns ? "the host's own work takes most of the step"
        : work < chained_below * chain
            ? fmt::format("{} of the work is one chain of dependent operations",
                          format_share(chain / work))
            : "the GPU is full: operations that could run side by side only slow each other");
  }

  std::string first_change() const {
    if (!step_->changes.empty()) {
      const SourceChange& change = step_->changes[0];
      return fmt::format("One change gives {}{}: {}.", format_speedup(change.speedup_alone),
                         change.speedup_alone <= streams_gain_ ? " of that" : "",
                         change_text(change));
    }
    if (step_->loop.file.empty()) {
      return step_->framework == Framework::cuda
                 ? "To learn which lines to change, build the program with -g."
                 : "The framework launches from threads of its own, so no lines can be named.";
    }
    return step_->speedup_with_whole_calls < 1 + min_gain_
               ? "What streams give lies inside library calls or compiled graphs, which you cannot "
                 "fork."
               : "No one place in the source gives 1% of that: schedule.csv has each operation's "
                 "stream.";
  }

  std::string all_changes() const {
    return step_->changes.size() < 2
               ? ""
               : fmt::format("All {} changes together give {}.", step_->changes.size(),
                             format_speedup(step_->changes.back().speedup_with_earlier));
  }

  std::string inside_calls() const {
    return step_->speedup_with_whole_calls * 1.02 > streams_gain_ || step_->loop.file.empty()
               ? ""
               : fmt::format(
                     "With each library call and compiled graph left whole, streams "
                     "give {}. The rest of the {} lies inside them, where you cannot fork.",
                     format_speedup(step_->speedup_with_whole_calls),
                     format_speedup(streams_gain_));
  }

  std::string memory() const {
    return step_->extra_bytes == 0 ? ""
                                   : fmt::format(
                                         "The best schedule gives reused buffers {} more. Without "
                                         "that, streams give {}.",
                                         format_bytes(static_cast<double>(step_->extra_bytes)),
                                         format_speedup(step_->speedup_without_renaming));
  }

  const Evaluation* evaluation_;
  const Experiment* experiment_;
  const Hotspot* hotspot_;
  const StepPlan* step_;
  HotspotFindings findings_;
  const Row* planned_;
  Advice advice_;
  double min_gain_;
  double streams_gain_;
};

}  // namespace

VerdictText step_text(const Evaluation& evaluation, double min_gain) {
  return Answer(evaluation, min_gain).text();
}

std::string change_text(const SourceChange& change) {
  const auto branches = std::ssize(change.branches);
  return fmt::format(
      "run the {} {} of {} on {}", branches, is_loop(change) ? "repeats" : "branches",
      place_text(change.lines),
      change.streams < branches ? counted(change.streams, "stream") : "streams of their own");
}

std::string loop_text(const Experiment& experiment) {
  const SourceLines& loop = experiment.hotspot->step->loop;
  const auto operations = std::ssize(experiment.hotspot->step->operations);
  return fmt::format(
      "The step is one {}{}, with {}.",
      experiment.arguments.values.empty() ? "pass of the program's main loop"
                                          : "instance of " + experiment.arguments.values[0].value,
      loop.file.empty() ? "" : ", through " + place_text(loop), counted(operations, "operation"));
}

}  // namespace tailwave
