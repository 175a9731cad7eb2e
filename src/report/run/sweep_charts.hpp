#pragma once

#include <span>
#include <vector>

#include "analysis/verdict/evaluation.hpp"
#include "report/render/chart.hpp"

namespace tailwave {

/// Speed-up against each workload's most swept number, with a chart for every setting of the rest.
/// Against `waves`, the wave model's sawtooth stands beside the measurements.
std::vector<Chart> sweep_charts(const Run& run, std::span<const Evaluation> evaluations);

}  // namespace tailwave
