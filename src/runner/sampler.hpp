#pragma once

#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "tailwave/plan.hpp"
#include "tailwave/trace.hpp"

namespace tailwave {

/// Takes one sample. It may return nothing, which voids that sample.
using Measurement = std::function<std::optional<Ns>()>;

/// Samples all measurements in rounds, each round in a new order, so that drift falls on all
/// alike. Stops when every median is precise enough or time is up, but never before each has the
/// fewest samples that give an interval. One that keeps voiding its samples comes back empty.
/// `after_round` is given the length of each round.
std::vector<std::vector<Ns>> sample_interleaved(std::span<const Measurement> measurements,
                                                const Sampling& sampling,
                                                const std::function<void(Ns)>& after_round = {});

}  // namespace tailwave
