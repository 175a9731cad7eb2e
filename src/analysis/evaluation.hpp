#pragma once

#include <vector>

#include "analysis/row_figures.hpp"
#include "analysis/verdict.hpp"

namespace tailwave {

/// An experiment with all that follows from it. Points into the run.
struct Evaluation {
  const Experiment* experiment = nullptr;
  Verdict verdict;
  std::vector<RowFigures> figures;  ///< One for each row.

  const RowFigures& of(const Row& row) const { return figures[&row - experiment->rows.data()]; }

  /// The several-stream row of this launch mode that best shows the verdict: the one with the
  /// chosen streams and order, or else the fastest.
  const Row* showcase(Launch launch) const;
};

std::vector<Evaluation> evaluate(const Run& run);

}  // namespace tailwave
