#include "analysis/verdict/alternatives.hpp"

namespace tailwave {
namespace {

void add_alternatives(const Evaluation& evaluation, Launch launch,
                      std::vector<Alternative>& found) {
  const Row* const fastest = evaluation.fastest(launch);
  if (fastest == nullptr) {
    return;
  }
  const Row* const shown = evaluation.showcase(launch);
  for (const Row& row : evaluation.experiment->rows) {
    const Schedule& schedule = row.schedule;
    if (!row.ok() || schedule.launch != launch || schedule.plain()) {
      continue;
    }
    const bool remedy = schedule.remedy != Remedy::none;
    if (remedy || Schedule{launch, schedule.streams, schedule.order} == shown->schedule) {
      const Row* const streams = remedy ? fastest : shown;
      found.push_back(
          {&row, streams, ratio(*evaluation.of(*streams).time, *evaluation.of(row).time)});
    }
  }
}

}  // namespace

std::vector<Alternative> alternatives(const Evaluation& evaluation) {
  const Row* const choice = evaluation.verdict.choice.row;
  std::vector<Alternative> found;
  for (const Launch launch : {Launch::live, Launch::graph, Launch::gated}) {
    if (found.empty() || (choice != nullptr && choice->schedule.launch == launch)) {
      add_alternatives(evaluation, launch, found);
    }
  }
  return found;
}

}  // namespace tailwave
