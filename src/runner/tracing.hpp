#pragma once

#include "runner/trial.hpp"
#include "tailwave/result.hpp"

namespace tailwave {

/// Runs the trial a few times with tracing on, and gives the row the records of the repetition
/// with the median span. Where CUPTI is unavailable or loses records, it gives the reason instead.
void record_trial(Trial& trial, const Device& device, Row& row);

}  // namespace tailwave
