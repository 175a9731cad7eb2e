#pragma once

#include <vector>

#include "analysis/causes/causes.hpp"
#include "analysis/verdict/row_figures.hpp"
#include "analysis/verdict/verdict.hpp"

namespace tailwave {

/// An experiment with all that follows from it. Points into the run.
struct Evaluation {
  const Experiment* experiment = nullptr;
  Verdict verdict;
  std::vector<RowFigures> figures;  ///< One for each row.
  const Row* planned = nullptr;     ///< For a step: the row that its plan describes.

  const RowFigures& of(const Row& row) const { return figures[&row - experiment->rows.data()]; }

  /// The fastest several-stream row of this launch mode.
  const Row* fastest(Launch launch) const;

  /// The several-stream row of this launch mode that best shows the verdict: the one with the
  /// chosen streams and order, or else the fastest.
  const Row* showcase(Launch launch) const;

  /// A serial graph over the program as written, or else over serial `live`.
  std::optional<double> graph_speedup() const;
  /// What streams give over serial in the verdict's launch mode: for dependent tasks, in a graph.
  std::optional<double> streams_speedup() const;
};

std::vector<Evaluation> evaluate(const Run& run);

/// What kept the showcased `live` row's streams from overlapping more. Tracing slows the host, so
/// `launch-bound` is named only where the untraced times bear it out.
std::vector<Finding> live_findings(const Evaluation& evaluation);

}  // namespace tailwave
