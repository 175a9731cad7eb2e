#pragma once

#include <compare>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/statistics.hpp"
#include "tailwave/result.hpp"

namespace tailwave {

/// What makes two rows of different runs the same row. Empty or 0 where it does not apply.
struct RowKey {
  std::string workload;
  std::string params;
  int tasks = 0;
  std::string_view cache;
  int iterations = 0;
  int connections = 0;
  std::optional<Schedule> schedule;
  std::string metric;

  auto operator<=>(const RowKey&) const = default;
};

/// How a time was taken, which decides how far it moves between runs.
enum class Source : std::uint8_t { gated, graph, live, cost, traced_busy, single_wall_clock };

/// One time of a run, whichever command measured it.
struct RowTime {
  RowKey key;
  Source source = Source::live;
  Status status = Status::ok;
  std::string reason;  ///< Why the status is not ok.
  Interval ns;
  std::size_t samples = 0;
  double scatter = 0;  ///< The samples' standard deviation by their quartiles, over their median.
  bool disturbed = false;        ///< Another process used the GPU.
  std::optional<double> steps;   ///< The operations of an iteration that follow one another.
  std::optional<double> gap_ns;  ///< Between two empty kernels, on the streams that it uses.
  std::optional<double> speedup;
  std::optional<double> overlap_share;
  std::optional<double> concurrency;  ///< The mean number of kernels while any runs.
  std::int64_t kernels = 0;           ///< That a trace's time covers.
  std::optional<double> span_ns;      ///< Of a trace's active time: the same with its pauses.
  bool dependent = false;             ///< It runs tasks side by side that depend on each other.

  bool ok() const { return status == Status::ok; }
};

/// Only then do the connections set rows apart. Otherwise they are a setting that may change.
bool sweeps_connections(const Run& run);

/// `connections` is in every key of an experiment's row.
std::vector<RowTime> row_times_of(const Run& run);

}  // namespace tailwave
