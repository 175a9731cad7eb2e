#pragma once

#include <map>
#include <optional>
#include <span>
#include <stdexcept>
#include <string_view>
#include <vector>

#include "base/statistics.hpp"
#include "tailwave/cost.hpp"

namespace tailwave {

/// A figure that was asked for has no value. The message says why.
struct Unmeasured : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// A figure for each value of one parameter.
using Curve = std::map<double, Interval>;

/// One probe's rows. `params` are written `alive=10;timing=on`, and a row may have more of them.
/// Points into the run.
class ProbeRows {
 public:
  ProbeRows(std::span<const Cost> costs, std::string_view probe);

  bool empty() const { return rows_.empty(); }

  /// Those with a value.
  std::vector<const Cost*> select(std::string_view measure, std::string_view params = "") const;
  bool has(std::string_view measure) const { return !select(measure).empty(); }

  // These throw Unmeasured.
  Interval at(std::string_view measure, std::string_view params = "") const;
  Curve curve(std::string_view measure, std::string_view over, std::string_view params = "") const;

 private:
  [[noreturn]] void missing(std::string_view measure) const;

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
