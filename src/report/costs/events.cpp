#include <fmt/format.h>

#include "report/costs/question.hpp"

namespace tailwave {
namespace {

std::string calls(const ProbeRows& rows) {
  const Interval timed = rows.at(measure::record, {param::alive(1), param::timing("on")});
  const Interval plain = rows.at(measure::record, {param::alive(1), param::timing("off")});
  return fmt::format(
      "Create takes {}{}, query {} and destroy {}; a record without timing takes {}, {} one with "
      "timing ({}).",
      time_text(rows.at(measure::create, {param::alive(1)})),
      rows.has(measure::create_fresh) ? fmt::format(" ({} with no destroyed event to reuse)",
                                                    time_text(rows.at(measure::create_fresh)))
                                      : "",
      time_text(rows.at(measure::query, {param::alive(1)})),
      time_text(rows.at(measure::destroy, {param::alive(1)})), time_text(plain),
      speed_text(ratio(timed, plain)), time_text(timed));
}

std::string waiting(const ProbeRows& rows) {
  const Interval spinning =
      rows.at(measure::synchronize, {param::alive(1), param::wait("spinning")});
  const Interval blocking =
      rows.at(measure::synchronize, {param::alive(1), param::wait("blocking")});
  return fmt::format(
      "Launch, record and a spinning wait add {} to a kernel's length, {} a blocking wait ({}).",
      time_text(spinning), speed_text(ratio(blocking, spinning)), time_text(blocking));
}

std::string crowd(const ProbeRows& rows) {
  std::string worst_name;
  Interval worst;
  double alive = 0;
  for (const auto& [each, params] : {std::pair(measure::create, Params()),
                                     {measure::record, {param::timing("on")}},
                                     {measure::record, {param::timing("off")}},
                                     {measure::query, {}},
                                     {measure::destroy, {}}}) {
    const Curve times = rows.curve(each, param::alive, params);
    alive = times.rbegin()->first;
    if (const Interval change = ratio(times.rbegin()->second, times.begin()->second);
        change.value > worst.value) {
      worst = change;
      worst_name = each.name();
    }
  }
  // These are sampled one after another, so only a large change is more than drift.
  constexpr double drift = 1.5;
  return fmt::format(
      "{}: with {:.0f} alive, the largest rise is that of {}, to {} its time with one.",
      worst.low > drift    ? "Yes"
      : worst.high > drift ? "Unclear"
                           : "Hardly",
      alive, worst_name, interval_text(worst));
}

std::string dependency(const ProbeRows& rows) {
  const auto gpu = [&](const char* via) {
    return rows.at(measure::dependency_gpu, {param::via(via)});
  };
  const auto host = [&](const char* via) {
    return time_text(rows.at(measure::dependency_host, {param::via(via)}));
  };
  return fmt::format(
      "Through cudaStreamWaitEvent a dependent kernel costs the host {} and the GPU {} (on the "
      "same stream, {} and {}), so for the GPU it is {} a host synchronize ({} and {}).",
      host("event"), time_text(gpu("event")), host("stream"), time_text(gpu("stream")),
      speed_text(ratio(gpu("host"), gpu("event"))), host("host"), time_text(gpu("host")));
}

std::string fork_and_join(const ProbeRows& rows) {
  const auto cost = [&](double streams) {
    const Params params = {param::streams(streams)};
    return std::pair(time_text(rows.at(measure::fork_join_host, params)),
                     time_text(rows.at(measure::fork_join_gpu, params).value -
                               rows.at(measure::fork_join_gpu, {param::streams(1)}).value));
  };
  const double most = rows.curve(measure::fork_join_gpu, param::streams).rbegin()->first;
  const auto [few_host, few_gpu] = cost(4);
  const auto [many_host, many_gpu] = cost(most);
  return fmt::format("For 4 streams they cost the host {} and the GPU {}; for {:.0f}, {} and {}.",
                     few_host, few_gpu, most, many_host, many_gpu);
}

}  // namespace

Topic events_topic() {
  return {
      "events",
      {{"What do the calls on an event cost?", calls,
        Plot{"One call",
             {measure::create, measure::record, measure::query, measure::destroy},
             param::alive,
             "events alive"}},
       {"Does their number matter?", crowd},
       {"Should the host spin or block while it waits?", waiting,
        Plot{"Launch, record and wait, beyond the kernel's length",
             {measure::synchronize},
             param::alive,
             "events alive"}},
       {"What does a dependency cost?", dependency,
        Plot{"One dependent kernel", {measure::dependency_host, measure::dependency_gpu}}},
       {"What do fork and join cost?", fork_and_join,
        Plot{"Fork and join, with an empty kernel on each stream",
             {measure::fork_join_host, measure::fork_join_gpu},
             param::streams,
             "streams"}},
       {"Is there a limit?", [](const ProbeRows& rows) { return limit_text(rows, "events"); }}},
      "A call's time is the mean of 64 in a row. A dependency is one link in a chain of 33 "
      "shortest kernels: the host's time includes the launch, and the GPU's is from one kernel's "
      "end to the next one's, by their own time stamps, with the chain queued beforehand where it "
      "can be. The GPU's cost of fork and join is the gated time less that of one empty kernel."};
}

}  // namespace tailwave
