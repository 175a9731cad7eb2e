#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "tailwave/record.hpp"

namespace tailwave {

/// Parts of the names of the runner's own kernels.
inline constexpr std::string_view gate_kernel_name = "tailwave_gate";
inline constexpr std::string_view mark_kernel_name = "tailwave_mark";

/// Cuts records into one trace for each pair of mark kernels, without the marks and the gate, and
/// with times that start at 1. Throws RunError if records were lost.
///
/// The host waits for each mark. So GPU work lies between them on the GPU's clock, and calls by
/// correlation id: neither cut compares the two clocks, or needs the ids of a graph's nodes.
std::vector<Trace> split_repetitions(std::span<const Record> records, const Device& device,
                                     std::size_t repetitions);

}  // namespace tailwave
