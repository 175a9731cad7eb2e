#include "analysis/verdict/evaluation.hpp"

namespace tailwave {

const Row* Evaluation::showcase(Launch launch) const {
  if (const Row* chosen = verdict.choice.row; chosen != nullptr && chosen->schedule.streams > 1) {
    if (const Row* like =
            experiment->find({launch, chosen->schedule.streams, chosen->schedule.order})) {
      return like;
    }
  }
  return fastest(launch);
}

const Row* Evaluation::fastest(Launch launch) const {
  const Row* best = nullptr;
  for (const Row& row : experiment->rows) {
    if (row.ok() && row.schedule.launch == launch && row.schedule.streams > 1 &&
        row.schedule.plain() && (best == nullptr || of(row).time->value < of(*best).time->value)) {
      best = &row;
    }
  }
  return best;
}

std::optional<double> Evaluation::graph_speedup() const {
  const Row* const graph = experiment->serial(Launch::graph);
  if (graph == nullptr) {
    return std::nullopt;
  }
  const RowFigures& gains = of(*graph);
  return gains.speedup_vs_as_written ? gains.speedup_vs_as_written : gains.speedup_vs_serial_live;
}

std::optional<double> Evaluation::streams_speedup() const {
  if (verdict.advice < Advice::dependent) {
    return std::nullopt;
  }
  const bool live =
      verdict.choice.row != nullptr && verdict.choice.row->schedule.launch == Launch::live;
  const Row* const row =
      planned != nullptr ? planned : showcase(live ? Launch::live : Launch::graph);
  return row != nullptr && of(*row).speedup ? std::optional(of(*row).speedup->value) : std::nullopt;
}

std::vector<Evaluation> evaluate(const Run& run) {
  std::vector<Evaluation> evaluations;
  for (const Experiment& experiment : run.experiments) {
    Evaluation& evaluation = evaluations.emplace_back(
        Evaluation{&experiment, judge(experiment, run.environment, run.min_gain)});
    if (experiment.hotspot && experiment.hotspot->step) {
      evaluation.planned = planned_row(experiment, run.min_gain);
    }
    for (const Row& row : experiment.rows) {
      evaluation.figures.push_back(row_figures(experiment, row, run.environment.device));
    }
  }
  return evaluations;
}

std::vector<Finding> live_findings(const Evaluation& evaluation) {
  const Row* live = evaluation.showcase(Launch::live);
  if (live == nullptr || !live->records) {
    return {};
  }
  std::vector<Finding> findings = find_causes(*live->records);
  const Row* gated =
      evaluation.experiment->find({Launch::gated, live->schedule.streams, live->schedule.order});
  if (gated != nullptr &&
      evaluation.of(*live).time->value < 1.1 * evaluation.of(*gated).time->value) {
    std::erase_if(findings, [](const Finding& each) { return each.cause == Cause::launch_bound; });
  }
  return findings;
}

}  // namespace tailwave
