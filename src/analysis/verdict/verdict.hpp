#pragma once

#include <cstdint>
#include <optional>

#include "base/statistics.hpp"
#include "tailwave/result.hpp"

namespace tailwave {

/// A desktop's compositor takes a few percent, and moves no median. A second job takes about half.
inline constexpr double tolerated_foreign_share = 0.15;

/// `none` is for an experiment with a wrong result, or with nothing measured.
enum class Advice : std::uint8_t {
  none,
  inconclusive,
  dependent,
  stay_serial,
  keep,
  streams,
  graph,
  streams_graph
};
template <>
inline constexpr auto enum_names<Advice> = std::to_array<std::string_view>(
    {"", "inconclusive", "dependent", "stay-serial", "keep", "streams", "graph", "streams+graph"});

/// Why a verdict is inconclusive.
enum class Doubt : std::uint8_t {
  none,
  launch_blocking,
  busy_gpu,
  no_live,
  no_streams,
  wide_interval,
  drift,
  unfaithful,
  unchecked,
};

/// A row that is timed by wall clock, with its speed-up over the baseline: a replayed
/// program as written, or else serial `live`.
struct Option {
  const Row* row = nullptr;
  Interval speedup{1, 1, 1};
};

/// Points into the experiment that it judges.
struct Verdict {
  Advice advice = Advice::none;
  Doubt doubt = Doubt::none;
  Option choice;              ///< Serial `live` when nothing displaced it. No row without that.
  Option best_without_graph;  ///< The fastest that gains enough over serial, or else serial.
  std::optional<Option> best_other;  ///< The fastest option that takes more effort than the choice.
};

/// Goes through the options in order of effort: serial, streams (rising K), graph, and both. One
/// displaces the choice so far only if the lower bound of its gain over it reaches `min_gain`.
/// In a replay it has to gain that much over the program as written too.
Verdict judge(const Experiment& experiment, const Environment& environment, double min_gain);

/// The several-stream row that a step's plan describes: the verdict's, or else the best graph.
const Row* planned_row(const Experiment& experiment, double min_gain);

/// The kernel time of a serial replay over the program's. Unknown without records of both.
std::optional<double> kernel_time_ratio(const Experiment& experiment);

/// After how many launches a graph verdict has earned back the time to build the graph.
/// Never, if more streams are as fast without it.
std::optional<std::int64_t> graph_payback_launches(const Experiment& experiment,
                                                   const Verdict& verdict);

}  // namespace tailwave
