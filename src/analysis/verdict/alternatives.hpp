#pragma once

#include <vector>

#include "analysis/verdict/evaluation.hpp"

namespace tailwave {

/// A remedy against the fastest streams, or priorities against the same streams without.
/// Both rows have the same launch mode.
struct Alternative {
  const Row* challenger = nullptr;
  const Row* streams = nullptr;
  Interval gain;  ///< The challenger's speed-up over the streams.
};

/// In `live`, and as a graph too where the verdict chose one. Without `live`, in what there is.
std::vector<Alternative> alternatives(const Evaluation& evaluation);

}  // namespace tailwave
