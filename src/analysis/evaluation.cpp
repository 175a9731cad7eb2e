#include "analysis/evaluation.hpp"

namespace tailwave {

const Row* Evaluation::showcase(Launch launch) const {
  if (const Row* chosen = verdict.choice.row; chosen != nullptr && chosen->schedule.streams > 1) {
    if (const Row* like =
            experiment->find({launch, chosen->schedule.streams, chosen->schedule.order})) {
      return like;
    }
  }
  const Row* fastest = nullptr;
  for (const Row& row : experiment->rows) {
    if (row.ok() && row.schedule.launch == launch && row.schedule.streams > 1 &&
        (fastest == nullptr || of(row).time->value < of(*fastest).time->value)) {
      fastest = &row;
    }
  }
  return fastest;
}

std::vector<Evaluation> evaluate(const Run& run) {
  std::vector<Evaluation> evaluations;
  for (const Experiment& experiment : run.experiments) {
    Evaluation& evaluation = evaluations.emplace_back(
        Evaluation{&experiment, judge(experiment, run.environment, run.min_gain)});
    for (const Row& row : experiment.rows) {
      evaluation.figures.push_back(row_figures(experiment, row, run.environment.device));
    }
  }
  return evaluations;
}

}  // namespace tailwave
