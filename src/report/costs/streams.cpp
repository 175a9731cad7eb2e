#include <fmt/format.h>

#include "report/costs/question.hpp"

namespace tailwave {
namespace {

std::string lifetime(const ProbeRows& rows) {
  const Interval destroy_pending = rows.at("destroy", "alive=1;work=pending");
  // The pending kernel lasts 200 µs.
  const bool waits = destroy_pending.value > 100;
  return fmt::format(
      "Create takes {} and destroy {} (the first of a process, {} and {}); with work pending they "
      "take {} and {}, so destroy {} for the work.",
      time_text(rows.at("create", "alive=1;work=idle")),
      time_text(rows.at("destroy", "alive=1;work=idle")), time_text(rows.at("first_create")),
      time_text(rows.at("first_destroy")), time_text(rows.at("create", "alive=1;work=pending")),
      time_text(destroy_pending), waits ? "waits" : "does not wait");
}

std::string crowd(const ProbeRows& rows) {
  const auto [alive, typical] = *rows.curve("grow", "alive").rbegin();
  const std::string params = fmt::format("alive={:.0f}", alive);
  const double mean = rows.at("grow_mean", params).value;
  return fmt::format(
      "On the way to {:.0f} streams a create takes {} at the median, {} {} on average and {} at "
      "worst, and each stream holds {} on the GPU and {} on the host.",
      alive, time_text(typical), mean > 2 * typical.value ? "but stalls make it" : "and a steady",
      time_text(mean), time_text(rows.at("grow_max", params)),
      format_bytes(rows.at("device_memory", params).value),
      format_bytes(rows.at("host_memory", params).value));
}

std::string pool(const ProbeRows& rows) {
  const Curve fresh = rows.curve("task", "us", "stream=new");
  const Curve pooled = rows.curve("task", "us", "stream=pooled");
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
        Plot{"One more stream", {"create", "destroy"}, "alive", "streams alive"}},
       {"What do thousands of streams cost?", crowd,
        Plot{"Creating that many streams",
             {"grow", "grow_mean", "grow_p99", "grow_max"},
             "alive",
             "streams created"}},
       {"Is a stream for each use fine, or is a pool needed?", pool,
        Plot{"Launch and wait for one kernel", {"task"}, "us", "kernel length in µs"}},
       {"Is there a limit?", [](const ProbeRows& rows) { return limit_text(rows, "streams"); }}},
      "Non-blocking streams, by the host's clock. Pending work is a kernel of 200 µs: on "
      "another stream for create, and on the stream itself for destroy. Memory is the drop in "
      "free GPU memory and the rise in resident host memory, over the number of streams."};
}

}  // namespace tailwave
