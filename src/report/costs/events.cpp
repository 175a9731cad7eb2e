#include <fmt/format.h>

#include "report/costs/question.hpp"

namespace tailwave {
namespace {

std::string calls(const ProbeRows& rows) {
  const Interval timed = rows.at("record", "alive=1;timing=on");
  const Interval plain = rows.at("record", "alive=1;timing=off");
  return fmt::format(
      "Create takes {}{}, query {} and destroy {}; a record without timing takes {}, {} one with "
      "timing ({}).",
      time_text(rows.at("create", "alive=1")),
      rows.has("create_fresh") ? fmt::format(" ({} with no destroyed event to reuse)",
                                             time_text(rows.at("create_fresh")))
                               : "",
      time_text(rows.at("query", "alive=1")), time_text(rows.at("destroy", "alive=1")),
      time_text(plain), speed_text(ratio(timed, plain)), time_text(timed));
}

std::string waiting(const ProbeRows& rows) {
  const Interval spinning = rows.at("synchronize", "alive=1;wait=spinning");
  const Interval blocking = rows.at("synchronize", "alive=1;wait=blocking");
  return fmt::format(
      "Launch, record and a spinning wait add {} to a kernel's length, {} a blocking wait ({}).",
      time_text(spinning), speed_text(ratio(blocking, spinning)), time_text(blocking));
}

std::string crowd(const ProbeRows& rows) {
  std::string worst_name;
  Interval worst;
  double alive = 0;
  for (const auto& [measure, params] :
       {std::pair("create", ""), std::pair("record", "timing=on"),
        std::pair("record", "timing=off"), std::pair("query", ""), std::pair("destroy", "")}) {
    const Curve times = rows.curve(measure, "alive", params);
    alive = times.rbegin()->first;
    if (const Interval change = ratio(times.rbegin()->second, times.begin()->second);
        change.value > worst.value) {
      worst = change;
      worst_name = measure;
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
  const auto gpu = [&](const char* via) { return rows.at("dependency_gpu", via); };
  const auto host = [&](const char* via) { return time_text(rows.at("dependency_host", via)); };
  return fmt::format(
      "Through cudaStreamWaitEvent a dependent kernel costs the host {} and the GPU {} (on the "
      "same "
      "stream, {} and {}), so for the GPU it is {} a host synchronize ({} and {}).",
      host("via=event"), time_text(gpu("via=event")), host("via=stream"),
      time_text(gpu("via=stream")), speed_text(ratio(gpu("via=host"), gpu("via=event"))),
      host("via=host"), time_text(gpu("via=host")));
}

std::string fork_and_join(const ProbeRows& rows) {
  const auto cost = [&](double streams) {
    const std::string params = fmt::format("streams={:.0f}", streams);
    return std::pair(time_text(rows.at("fork_join_host", params)),
                     time_text(rows.at("fork_join_gpu", params).value -
                               rows.at("fork_join_gpu", "streams=1").value));
  };
  const double most = rows.curve("fork_join_gpu", "streams").rbegin()->first;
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
        Plot{"One call", {"create", "record", "query", "destroy"}, "alive", "events alive"}},
       {"Does their number matter?", crowd},
       {"Should the host spin or block while it waits?", waiting,
        Plot{"Launch, record and wait, beyond the kernel's length",
             {"synchronize"},
             "alive",
             "events alive"}},
       {"What does a dependency cost?", dependency,
        Plot{"One dependent kernel", {"dependency_host", "dependency_gpu"}}},
       {"What do fork and join cost?", fork_and_join,
        Plot{"Fork and join, with an empty kernel on each stream",
             {"fork_join_host", "fork_join_gpu"},
             "streams",
             "streams"}},
       {"Is there a limit?", [](const ProbeRows& rows) { return limit_text(rows, "events"); }}},
      "A call's time is the mean of 64 in a row. A dependency is one link in a chain of 33 "
      "shortest kernels: the host's time includes the launch, and the GPU's is from one kernel's "
      "end to the next one's, by their own time stamps, with the chain queued beforehand where it "
      "can be. The GPU's cost of fork and join is the gated time less that of one empty kernel."};
}

}  // namespace tailwave
