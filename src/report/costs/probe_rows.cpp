#include "report/costs/probe_rows.hpp"

#include <algorithm>

namespace tailwave {
namespace {

Interval interval_of(const Cost& row) {
  return {*row.value, row.low.value_or(*row.value), row.high.value_or(*row.value)};
}

}  // namespace

ProbeRows::ProbeRows(std::span<const Cost> costs, std::string_view probe) {
  for (const Cost& row : costs) {
    if (row.probe == probe) {
      rows_.push_back(&row);
    }
  }
}

std::vector<const Cost*> ProbeRows::select(Measure measure, const Params& params) const {
  std::vector<const Cost*> found;
  std::ranges::copy_if(rows_, std::back_inserter(found), [&](const Cost* row) {
    return row->value && row->measure == measure.name() &&
           std::ranges::all_of(params, [&](const Argument& param) {
             return std::ranges::count(row->params.values, param) > 0;
           });
  });
  return found;
}

void ProbeRows::missing(Measure measure) const {
  const auto why = std::ranges::find_if(rows_, [&](const Cost* row) {
    return !row->value && (row->measure == measure.name() || row->measure.empty());
  });
  throw Unmeasured(why != rows_.end() ? (*why)->reason : "the run lacks the figures");
}

Interval ProbeRows::at(Measure measure, const Params& params) const {
  const std::vector<const Cost*> found = select(measure, params);
  if (found.empty()) {
    missing(measure);
  }
  return interval_of(*found.front());
}

Curve ProbeRows::curve(Measure measure, Param over, const Params& params) const {
  Curve points;
  for (const Cost* row : select(measure, params)) {
    if (row->params.has(over.name)) {
      points[row->params.real(over.name)] = interval_of(*row);
    }
  }
  if (points.empty()) {
    missing(measure);
  }
  return points;
}

Curve ratio(const Curve& numerator, const Curve& denominator) {
  Curve ratios;
  for (const auto& [x, above] : numerator) {
    if (const auto below = denominator.find(x); below != denominator.end()) {
      ratios[x] = ratio(above, below->second);
    }
  }
  if (ratios.empty()) {
    throw Unmeasured("the run lacks the figures");
  }
  return ratios;
}

}  // namespace tailwave
