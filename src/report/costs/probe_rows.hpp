#pragma once

#include <map>
#include <optional>
#include <span>
#include <stdexcept>
#include <string_view>
#include <vector>

#include "base/cost_names.hpp"
#include "base/statistics.hpp"
#include "tailwave/cost.hpp"

namespace tailwave {

/// A figure that was asked for has no value. The message says why.
struct Unmeasured : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// A figure for each value of one parameter.
using Curve = std::map<double, Interval>;

/// One probe's rows. A row may have more parameters than are asked for. Points into the run.
class ProbeRows {
 public:
  ProbeRows(std::span<const Cost> costs, std::string_view probe);

  bool empty() const { return rows_.empty(); }

  /// Those with a value.
  std::vector<const Cost*> select(Measure measure, const Params& params = {}) const;
  bool has(Measure measure) const { return !select(measure).empty(); }

  // These throw Unmeasured.
  Interval at(Measure measure, const Params& params = {}) const;
  Curve curve(Measure measure, Param over, const Params& params = {}) const;

 private:
  [[noreturn]] void missing(Measure measure) const;

  std::vector<const Cost*> rows_;
};

/// One curve over the other where both have a value. Throws Unmeasured if that is nowhere.
Curve ratio(const Curve& numerator, const Curve& denominator);

/// The first point from which `holds` is true of every later one.
template <class Test>
std::optional<double> holds_from(const Curve& curve, Test holds) {
  std::optional<double> from;
  for (auto point = curve.rbegin(); point != curve.rend() && holds(point->second); ++point) {
    from = point->first;
  }
  return from;
}

}  // namespace tailwave
