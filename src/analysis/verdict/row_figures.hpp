#pragma once

#include <optional>
#include <string>

#include "analysis/timeline/overlap.hpp"
#include "analysis/verdict/gain.hpp"
#include "base/statistics.hpp"
#include "tailwave/result.hpp"

namespace tailwave {

/// What follows from a row and its serial baseline. Times are nanoseconds for one iteration.
struct RowFigures {
  std::optional<Interval> time;
  std::optional<double> baseline_ns;
  std::optional<Interval> speedup;
  std::optional<double> speedup_vs_serial_live;
  std::optional<double> speedup_vs_as_written;
  std::optional<double> saved_ns;
  std::optional<double> tracing_shift;  ///< The traced time over the untraced one, less 1.
  std::optional<Overlap> overlap;
  std::optional<double> waves;
  std::optional<double> model_speedup;
  std::optional<double> traced_saved_ns;
  std::optional<GainSplit> split;
  std::optional<double> idle_share;  ///< Of the block slots, as observed.
  std::optional<double> model_idle_share;
  std::string note;  ///< Why figures from records are missing.
};

RowFigures row_figures(const Experiment& experiment, const Row& row, const Device& device);

/// The temporary memory that the row's streams need beyond what one stream would.
std::int64_t extra_bytes(const Experiment& experiment, const Row& row);

}  // namespace tailwave
