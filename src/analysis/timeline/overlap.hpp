#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "tailwave/trace.hpp"

namespace tailwave {

/// How one device's time was spent, from its first operation's start to its last one's end.
/// span = busy + copy_only + graph_only + idle.
struct Overlap {
  std::int64_t kernels = 0;
  Ns kernel_sum_ns = 0;
  Ns span_ns = 0;
  Ns busy_ns = 0;             ///< At least one kernel runs.
  Ns overlapped_ns = 0;       ///< Two or more kernels run.
  Ns copy_only_ns = 0;        ///< A copy or memset runs, and no kernel.
  Ns copy_overlapped_ns = 0;  ///< A copy or memset runs beside a kernel.
  Ns graph_only_ns = 0;       ///< Only a graph whose nodes were not recorded runs.
  Ns idle_ns = 0;
  int peak_concurrency = 0;
  std::vector<Ns> level_ns;  ///< Time with exactly 0, 1, ... peak_concurrency kernels running.

  /// Overlapped over busy; unknown when no kernel took any time.
  std::optional<double> share() const;
};

/// `ops` are one device's, sorted by start.
Overlap measure_overlap(std::span<const Op> ops);

}  // namespace tailwave
