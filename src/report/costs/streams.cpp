#include <fmt/format.h>

#include "report/costs/question.hpp"

namespace tailwave {
namespace {

std::string lifetime(const ProbeRows& rows) {
  const Interval destroy_pending =
      rows.at(measure::destroy, {param::alive(1), param::work("pending")});
  // The pending kernel lasts 200 µs.
  const bool waits = destroy_pending.value > 100;
  return fmt::format(
      "Create takes {} and destroy {} (the first of a process, {} and {}); with work pending they "
      "take {} and {}, so destroy {} for the work.",
      time_text(rows.at(measure::create, {param::alive(1), param::work("idle")})),
      time_text(rows.at(measure::destroy, {param::alive(1), param::work("idle")})),
      time_text(rows.at(measure::first_create)), time_text(rows.at(measure::first_destroy)),
      time_text(rows.at(measure::create, {param::alive(1), param::work("pending")})),
      time_text(destroy_pending), waits ? "waits" : "does not wait");
}

std::string crowd(const ProbeRows& rows) {
  const auto [alive, typical] = *rows.curve(measure::grow, param::alive).rbegin();
  const Params params = {param::alive(alive)};
  const double mean = rows.at(measure::grow.mean(), params).value;
  return fmt::format(
      "On the way to {:.0f} streams a create takes {} at the median, {} {} on average and {} at "
      "worst, and each stream holds {} on the GPU and {} on the host.",
      alive, time_text(typical), mean > 2 * typical.value ? "but stalls make it" : "and a steady",
      time_text(mean), time_text(rows.at(measure::grow.max(), params)),
      format_bytes(rows.at(measure::device_memory, params).value),
      format_bytes(rows.at(measure::host_memory, params).value));
}

std::string pool(const ProbeRows& rows) {
  const Curve fresh = rows.curve(measure::task, param::us, {param::stream("new")});
  const Curve pooled = rows.curve(measure::task, param::us, {param::stream("pooled")});
  const Curve cost = ratio(fresh, pooled);
  const double shortest = cost.begin()->first;
  const std::string added = time_text(fresh.at(shortest).value - pooled.at(shortest).value);
  const auto fine_from =
      holds_from(cost, [](const Interval& each) { return each.value < telling_ratio; });
  if (!fine_from) {
    return fmt::format(
        "Use a pool: a stream for each use adds {}, and over 5% even to a task of {}.", added,
        time_text(cost.rbegin()->first));
  }
  return *fine_from == shortest ? fmt::format(
                                      "No pool is needed: a stream for each use adds {}, under 5% "
                                      "even of a task of {}.",
                                      added, time_text(shortest))
                                : fmt::format(
                                      "A stream for each use adds {}, so pool them for short "
                                      "tasks; from a task of {} it is under 5%.",
                                      added, time_text(*fine_from));
}

}  // namespace

Topic streams_topic() {
  return {
      "streams",
      {{"What do create and destroy cost?", lifetime,
        Plot{
            "One more stream", {measure::create, measure::destroy}, param::alive, "streams alive"}},
       {"What do thousands of streams cost?", crowd,
        Plot{"Creating that many streams",
             {measure::grow, measure::grow.mean(), measure::grow.p99(), measure::grow.max()},
             param::alive,
             "streams created"}},
       {"Is a stream for each use fine, or is a pool needed?", pool,
        Plot{"Launch and wait for one kernel", {measure::task}, param::us, "kernel length in µs"}},
       {"Is there a limit?", [](const ProbeRows& rows) { return limit_text(rows, "streams"); }}},
      "Non-blocking streams, by the host's clock. Pending work is a kernel of 200 µs: on "
      "another stream for create, and on the stream itself for destroy. Memory is the drop in "
      "free GPU memory and the rise in resident host memory, over the number of streams."};
}

}  // namespace tailwave
