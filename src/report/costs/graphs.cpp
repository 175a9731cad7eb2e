#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>

#include "report/costs/question.hpp"

namespace tailwave {
namespace {

constexpr std::string_view example = "nodes=100;shape=chain";

std::string stages(const ProbeRows& rows) {
  const auto time = [&](const char* measure) { return time_text(rows.at(measure, example)); };
  return fmt::format(
      "A chain of 100 kernels takes {} to capture, {} to instantiate and {} to update; its first "
      "launch is done after {} and later ones after {}, of which the call is {}.",
      time("capture"), time("instantiate"), time("update"), time("first_launch"), time("launch"),
      time("launch_call"));
}

std::string payback(const ProbeRows& rows) {
  const auto us = [&](const char* measure) { return rows.at(measure, example).value; };
  const Interval gain = ratio(rows.at("direct", example), rows.at("launch", example));
  const std::string compared = speed_text(gain) + " launching its kernels one by one";
  if (!gains(gain)) {
    return fmt::format("It is not seen to pay: a chain of 100 kernels as a graph is {}.", compared);
  }
  const double outlay = us("capture") + us("instantiate") + us("first_launch") - us("launch");
  return fmt::format(
      "A chain of 100 kernels has paid by launch {:.0f}, and each later launch is {}.",
      std::max(1.0, std::ceil(outlay / (us("direct") - us("launch")))), compared);
}

std::string long_kernels(const ProbeRows& rows) {
  const Curve gain =
      ratio(rows.curve("long_direct", "multiple"), rows.curve("long_launch", "multiple"));
  const auto none_from =
      holds_from(gain, [](const Interval& each) { return each.value < telling_ratio; });
  return fmt::format("It gives {} on kernels that last {:g} launch calls and {} at {:g}, and {}.",
                     format_speedup(gain.begin()->second.value), gain.begin()->first,
                     format_speedup(gain.rbegin()->second.value), gain.rbegin()->first,
                     none_from ? fmt::format("under 5% from {:g} calls ({}) on", *none_from,
                                             time_text(*none_from * rows.at("kernel_call").value))
                               : "5% or more even on the longest");
}

/// Such as "a chain of 1 (1.20x the time)".
std::vector<std::string> slower_cases(const ProbeRows& rows, const char* measure, int& cases) {
  std::vector<std::string> slower;
  for (const std::string shape : {"chain", "fan"}) {
    for (const auto& [nodes, gain] : ratio(rows.curve("direct", "nodes", "shape=" + shape),
                                           rows.curve(measure, "nodes", "shape=" + shape))) {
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
  const auto cases_text = [&](const char* measure) {
    int cases = 0;
    const std::vector<std::string> slower = slower_cases(rows, measure, cases);
    return slower.empty() ? fmt::format("in none of {} cases", cases)
                          : fmt::format("for {}", fmt::join(slower, ", "));
  };
  return fmt::format(
      "Built for a single launch, a chain of 100 takes {} the time of direct launches; with the "
      "building left aside, the first launch is slower {}; later ones are slower {}.",
      format_speedup((rows.at("capture", example).value + rows.at("instantiate", example).value +
                      rows.at("first_launch", example).value) /
                     rows.at("direct", example).value),
      cases_text("first_launch"), cases_text("launch"));
}

}  // namespace

Topic graphs_topic() {
  const std::vector<std::string_view> all = {"capture",      "instantiate", "update",
                                             "first_launch", "launch",      "direct"};
  return {
      "graphs",
      {{"What does each stage of a graph cost?", stages,
        Plot{"A chain", all, "nodes", "kernels", "shape=chain"}},
       {"After how many launches does a graph pay?", payback},
       {"What does it gain when kernels are long?", long_kernels,
        Plot{"A chain of 20 kernels",
             {"long_direct", "long_launch"},
             "multiple",
             "kernel length in launch calls"}},
       {"When is it slower?", when_slower,
        Plot{"A fan of 4 chains", all, "nodes", "kernels", "shape=fan"}}},
      "The kernels are as short as can be, unless a length is given. A fan deals them out to 4 "
      "streams between a fork and a join. direct launches the same work without a graph. Launches "
      "are by wall clock until the work is done. update is cudaGraphExecUpdate with a new "
      "argument for every kernel, without the capture that it needs."};
}

}  // namespace tailwave
