#pragma once

#include <span>
#include <string>
#include <vector>

#include "tailwave/workload.hpp"

namespace tailwave {

/// Throws InputError if a sweep may not have this many rows.
void check_row_count(std::size_t rows);

/// The checked values in comma-separated lists of values and ranges: in the order typed, each once.
std::vector<std::string> parse_values(const Parameter& parameter,
                                      std::span<const std::string> lists);

/// The same for an option that takes counts. `what` names them in errors.
std::vector<int> parse_counts(std::string_view what, std::span<const std::string> lists, int most);

/// Throws InputError, with the valid choices, unless each `name=values` fits one of the workloads.
void check_parameter_names(std::span<const WorkloadInfo> workloads,
                           std::span<const std::string> assignments);

/// Every combination of the values that `assignments` give this workload's parameters.
/// Throws InputError, with the limit or the valid choices, for a bad value.
std::vector<Arguments> expand_parameters(const WorkloadInfo& workload,
                                         std::span<const std::string> assignments);

/// The values that a parameter takes, in words.
std::string valid_values(const Parameter& parameter);

}  // namespace tailwave
