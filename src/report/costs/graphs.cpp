#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>

#include "report/costs/question.hpp"

namespace tailwave {
namespace {

const Params example = {param::nodes(100), param::shape("chain")};

std::string stages(const ProbeRows& rows) {
  const auto time = [&](Measure measure) { return time_text(rows.at(measure, example)); };
  return fmt::format(
      "A chain of 100 kernels takes {} to capture, {} to instantiate and {} to update; its first "
      "launch is done after {} and later ones after {}, of which the call is {}.",
      time(measure::capture), time(measure::instantiate), time(measure::update),
      time(measure::first_launch), time(measure::launch), time(measure::launch_call));
}

std::string payback(const ProbeRows& rows) {
  const auto us = [&](Measure measure) { return rows.at(measure, example).value; };
  const Interval gain = ratio(rows.at(measure::direct, example), rows.at(measure::launch, example));
  const std::string compared = speed_text(gain) + " launching its kernels one by one";
  if (!gains(gain)) {
    return fmt::format("It is not seen to pay: a chain of 100 kernels as a graph is {}.", compared);
  }
  const double outlay = us(measure::capture) + us(measure::instantiate) +
                        us(measure::first_launch) - us(measure::launch);
  return fmt::format(
      "A chain of 100 kernels has paid by launch {:.0f}, and each later launch is {}.",
      std::max(1.0, std::ceil(outlay / (us(measure::direct) - us(measure::launch)))), compared);
}

std::string long_kernels(const ProbeRows& rows) {
  const Curve gain = ratio(rows.curve(measure::long_direct, param::multiple),
                           rows.curve(measure::long_launch, param::multiple));
  const auto none_from =
      holds_from(gain, [](const Interval& each) { return each.value < telling_ratio; });
  return fmt::format("It gives {} on kernels that last {:g} launch calls and {} at {:g}, and {}.",
                     format_speedup(gain.begin()->second.value), gain.begin()->first,
                     format_speedup(gain.rbegin()->second.value), gain.rbegin()->first,
                     none_from
                         ? fmt::format("under 5% from {:g} calls ({}) on", *none_from,
                                       time_text(*none_from * rows.at(measure::kernel_call).value))
                         : "5% or more even on the longest");
}

/// Such as "a chain of 1 (1.20x the time)".
std::vector<std::string> slower_cases(const ProbeRows& rows, Measure measure, int& cases) {
  std::vector<std::string> slower;
  for (const std::string shape : {"chain", "fan"}) {
    for (const auto& [nodes, gain] :
         ratio(rows.curve(measure::direct, param::nodes, {param::shape(shape)}),
               rows.curve(measure, param::nodes, {param::shape(shape)}))) {
      ++cases;
      if (loses(gain)) {
        slower.push_back(fmt::format("a {} of {:.0f} ({} the time)", shape, nodes,
                                     format_speedup(1 / gain.value)));
      }
    }
  }
  return slower;
}

std::string when_slower(const ProbeRows& rows) {
  const auto cases_text = [&](Measure measure) {
    int cases = 0;
    const std::vector<std::string> slower = slower_cases(rows, measure, cases);
    return slower.empty() ? fmt::format("in none of {} cases", cases)
                          : fmt::format("for {}", fmt::join(slower, ", "));
  };
  return fmt::format(
      "Built for a single launch, a chain of 100 takes {} the time of direct launches; with the "
      "building left aside, the first launch is slower {}; later ones are slower {}.",
      format_speedup((rows.at(measure::capture, example).value +
                      rows.at(measure::instantiate, example).value +
                      rows.at(measure::first_launch, example).value) /
                     rows.at(measure::direct, example).value),
      cases_text(measure::first_launch), cases_text(measure::launch));
}

}  // namespace

Topic graphs_topic() {
  const std::vector<Measure> all = {measure::capture,      measure::instantiate, measure::update,
                                    measure::first_launch, measure::launch,      measure::direct};
  return {
      "graphs",
      {{"What does each stage of a graph cost?", stages,
        Plot{"A chain", all, param::nodes, "kernels", {param::shape("chain")}}},
       {"After how many launches does a graph pay?", payback},
       {"What does it gain when kernels are long?", long_kernels,
        Plot{"A chain of 20 kernels",
             {measure::long_direct, measure::long_launch},
             param::multiple,
             "kernel length in launch calls"}},
       {"When is it slower?", when_slower,
        Plot{"A fan of 4 chains", all, param::nodes, "kernels", {param::shape("fan")}}}},
      "The kernels are as short as can be, unless a length is given. A fan deals them out to 4 "
      "streams between a fork and a join. direct launches the same work without a graph. Launches "
      "are by wall clock until the work is done. update is cudaGraphExecUpdate with a new "
      "argument for every kernel, without the capture that it needs."};
}

}  // namespace tailwave
