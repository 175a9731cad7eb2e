#pragma once

#include <span>
#include <string>
#include <vector>

#include "costs/probes.hpp"
#include "tailwave/result.hpp"

namespace tailwave {

std::vector<std::string> probe_names();

/// Those of the named probes, or of all if none is named. Throws InputError with the choices.
std::vector<ProbePart> choose_probes(std::span<const std::string> names);

/// Measures each part in a child process, and adds its rows to `run`. A part that crashes leaves a
/// row that says so. An Interruption keeps what is finished, and sets `run.stopped`.
void measure_costs(std::span<const ProbePart> parts, const Sampling& sampling, int device,
                   Run& run);

}  // namespace tailwave
