#pragma once

#include <span>

#include "analysis/verdict/evaluation.hpp"
#include "report/render/table.hpp"

namespace tailwave {

/// results.csv. People see each schedule's time, speed-up and overlap.
Table results_table(const Run& run, std::span<const Evaluation> evaluations);

/// verdicts.csv. People see a line for each experiment.
Table verdicts_table(const Run& run, std::span<const Evaluation> evaluations);

/// Where each row's gain came from, for people.
Table gain_table(const Evaluation& evaluation);

/// The idle share of block slots beside the gain, for the rows whose blocks were recorded.
Table slots_table(const Evaluation& evaluation);

/// kernels.csv for these rows of an experiment, with each kernel's slowdown against the serial run.
struct EvaluatedRow {
  const Evaluation* evaluation = nullptr;
  const Row* row = nullptr;
};
Table kernels_table(const Run& run, std::span<const EvaluatedRow> rows);

std::vector<EvaluatedRow> all_rows(std::span<const Evaluation> evaluations);

}  // namespace tailwave
