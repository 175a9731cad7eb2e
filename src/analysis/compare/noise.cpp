#include "analysis/compare/noise.hpp"

#include <algorithm>
#include <array>
#include <boost/math/distributions/normal.hpp>
#include <boost/math/distributions/students_t.hpp>
#include <cmath>

namespace tailwave {
namespace {

/// How far a median moves from one process to the next, beyond what its own samples explain.
/// The parts are standard deviations, and add in quadrature. docs/accuracy.md has the evidence.
struct Drift {
  double share;        ///< Of any time.
  double ns;           ///< Whatever the time.
  double ns_a_step;    ///< The gap between a stream's operations is set anew in each process.
  double of_scatter;   ///< Samples scatter where the host sets the pace, and there runs differ.
  double of_machine;   ///< More between machines, as a multiple of all the above.
  double blind_share;  ///< See blind_spot().
  double blind_ns;
};

constexpr auto drifts = std::to_array<Drift>({
    {0.0005, 100, 80, 0.3, 0.5, 0.03, 1000},  // gated
    {0.001, 200, 40, 0.5, 1.0, 0.08, 1000},   // graph
    {0.002, 300, 80, 0.8, 2.1, 0.08, 3000},   // live
    {0.06, 10, 0, 0.3, 1.0, 0.25, 200},       // cost
    {0.01, 1000, 0, 0.02, 1.0, 0.08, 1000},   // traced_busy
    {0.02, 1000, 0, 0.1, 1.5, 0.08, 3000},    // single_wall_clock
});

/// Without records the steps are unknown. Many short ones also make the samples scatter a little.
constexpr double steps_of_scatter = 4;
constexpr double most_of_unknown_steps = 0.012;

/// Outside a graph, a context draws 2.08 or 2.26 µs from one small kernel to the next, and its
/// first stream can be 10% quicker. So runs that did not measure it can differ by this much for
/// each operation.
constexpr double unknown_gap_difference_ns = 400;
/// A kernel after a memset or a wait loses up to so many times what an empty one does.
constexpr double gaps_an_operation = 2;

/// The usual drift counts for as much as this many further runs.
constexpr int usual_weight = 4;

const Drift& drift_of(Source source) { return drifts.at(static_cast<std::size_t>(source)); }

double square(double x) { return x * x; }

double drift_variance(const RowTime& row_time, std::optional<double> steps) {
  const Drift& drift = drift_of(row_time.source);
  const double of_steps =
      steps ? *steps * drift.ns_a_step / row_time.ns.value
            : std::min(steps_of_scatter * row_time.scatter, most_of_unknown_steps);
  return square(drift.share) + square(drift.ns / row_time.ns.value) + square(of_steps) +
         square(drift.of_scatter * row_time.scatter);
}

double sampling_variance(const RowTime& row_time) {
  return square(std::log(row_time.ns.high / row_time.ns.low) / (2 * 1.96));
}

std::optional<double> mean_gap_ns(std::span<const RowTime* const> row_times) {
  double sum = 0;
  for (const RowTime* row_time : row_times) {
    if (!row_time->gap_ns) {
      return std::nullopt;
    }
    sum += *row_time->gap_ns;
  }
  return sum / static_cast<double>(row_times.size());
}

/// Means over one side's runs, on a logarithmic scale.
struct Side {
  double runs = 0;
  double centre = 0;
  double drift = 0;
  double variance = 0;
  double squares = 0;  ///< The sum of squares about the centre, in units of `variance`.

  Side(std::span<const RowTime* const> row_times, std::optional<double> steps)
      : runs(static_cast<double>(row_times.size())) {
    for (const RowTime* row_time : row_times) {
      centre += std::log(row_time->ns.value) / runs;
      drift += drift_variance(*row_time, steps) / runs;
      variance += (drift_variance(*row_time, steps) + sampling_variance(*row_time)) / runs;
    }
    for (const RowTime* row_time : row_times) {
      squares += square(std::log(row_time->ns.value) - centre) / variance;
    }
  }
};

}  // namespace

Change::Change(std::span<const RowTime* const> base, std::span<const RowTime* const> fresh,
               bool other_machine)
    : freedom_(static_cast<int>(base.size() + fresh.size()) - 2),
      usual_is_known_(base[0]->source != Source::single_wall_clock &&
                      fresh[0]->source != Source::single_wall_clock) {
  const std::optional<double> steps = std::max(base[0]->steps, fresh[0]->steps);
  const Side was(base, steps);
  const Side is(fresh, steps);
  ratio_ = std::exp(is.centre - was.centre);
  expected_error_ = std::sqrt((was.variance / was.runs) + (is.variance / is.runs));
  excess_ = freedom_ > 0 ? (was.squares + is.squares) / freedom_ : 0;
  if (const Source source = base[0]->source; source == Source::gated || source == Source::live) {
    const std::optional<double> before = mean_gap_ns(base);
    const std::optional<double> after = mean_gap_ns(fresh);
    const double difference_ns =
        before && after ? gaps_an_operation * std::abs(*after - *before)
                        : unknown_gap_difference_ns / std::sqrt(std::min(was.runs, is.runs));
    gap_allowance_ = steps.value_or(0) * difference_ns / std::exp(was.centre);
  }
  // No number of repeats on one machine averages this away.
  machine_error_ =
      other_machine ? drift_of(base[0]->source).of_machine * std::sqrt(was.drift + is.drift) : 0;
}

std::optional<Interval> Change::ratio(double chance) const {
  if (!usual_is_known_ && freedom_ == 0) {
    return std::nullopt;
  }
  const int weight = usual_is_known_ ? usual_weight : 0;
  const double z = quantile(complement(boost::math::normal(), chance));
  double errors = z;
  if (freedom_ > 0) {
    // Steady runs narrow the interval by degrees. Unsteady ones widen it at once.
    const double t = quantile(complement(boost::math::students_t(freedom_ + weight), chance));
    const double blend = (usual_weight + (freedom_ * excess_)) / (usual_weight + freedom_);
    errors = std::max(z * std::sqrt(blend), t * std::sqrt(excess_));
  }
  const double reach =
      std::exp(std::min(std::hypot(errors * expected_error_, z * machine_error_), 10.0));
  return Interval{ratio_, ratio_ / reach, ratio_ * reach};
}

double blind_spot(const RowTime& row_time) {
  const Drift& drift = drift_of(row_time.source);
  return drift.blind_share + (drift.blind_ns / row_time.ns.value);
}

}  // namespace tailwave
