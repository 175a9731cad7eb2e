#include <fmt/format.h>

#include "report/costs/question.hpp"

namespace tailwave {
namespace {

std::string with_tail(const ProbeRows& rows, Measure measure) {
  const std::string median = time_text(rows.at(measure));
  return rows.has(measure.p99())
             ? fmt::format("{} (99th percentile {})", median, time_text(rows.at(measure.p99())))
             : median;
}

std::string host_cost(const ProbeRows& rows) {
  return fmt::format("One call on an idle stream takes {}, and one of a burst {}.",
                     with_tail(rows, measure::call), with_tail(rows, measure::call_in_burst));
}

std::string latency(const ProbeRows& rows) {
  return fmt::format(
      "The kernel is seen to start {} after the call begins, a launch and a synchronize take {}, "
      "and two events around an empty kernel show {}.",
      with_tail(rows, measure::call_to_start), with_tail(rows, measure::call_and_synchronize),
      with_tail(rows, measure::between_events));
}

std::string gap(const ProbeRows& rows) {
  const double call = rows.at(measure::call_in_burst).value;
  const double between = rows.at(measure::gap).value;
  return fmt::format(
      "Queued kernels follow each other after {}, so {}.", with_tail(rows, measure::gap),
      call > between
          ? fmt::format("the host cannot keep up with kernels under {}", time_text(call - between))
          : "the host keeps up with the shortest kernels");
}

std::string depth(const ProbeRows& rows) {
  return rows.has(measure::limit)
             ? fmt::format("A launch blocks once {:.0f} are waiting on its stream.",
                           rows.at(measure::limit).value)
             : fmt::format("No launch blocked with up to {:.0f} waiting.",
                           rows.at(measure::most_tried).value);
}

}  // namespace

Topic launch_topic() {
  return {
      "launch",
      {{"What does a launch cost the host?", host_cost,
        Plot{"Six things that are called the cost of a launch",
             {measure::call, measure::call_in_burst, measure::call_to_start,
              measure::call_and_synchronize, measure::between_events, measure::gap}}},
       {"How long until the kernel starts?", latency},
       {"How long is the gap between kernels?", gap},
       {"When do launches block?", depth}},
      "All of these are real, and they measure different things. call is the host's clock around "
      "the launch of an empty kernel, and call_in_burst the mean of 32 in a row. call_to_start "
      "ends when the host sees a flag that the kernel sets in pinned memory, so it includes that "
      "write. gap is from one kernel's last time stamp to the next one's first, with both queued "
      "behind a gate; the GPU's clock steps by about 1 µs before compute capability 9.0. The "
      "queue is filled behind a gate too. No profiler is attached."};
}

}  // namespace tailwave
