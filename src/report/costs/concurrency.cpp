#include <fmt/format.h>

#include <algorithm>

#include "report/costs/question.hpp"

namespace tailwave {
namespace {

/// "X with 1 connection, Y with 8 and Z with 32"
template <class Describe>
std::string by_connections(Describe describe) {
  return fmt::format("{} with 1 connection, {} with 8 and {} with 32", describe(1), describe(8),
                     describe(32));
}

double highest(const Curve& curve) {
  return std::ranges::max_element(curve, {}, [](const auto& each) { return each.second.value; })
      ->second.value;
}

std::string resident(const ProbeRows& rows) {
  const auto peak = [&](int connections) {
    return highest(
        rows.curve(measure::resident, param::streams, {param::connections(connections)}));
  };
  const double most =
      rows.curve(measure::resident, param::streams, {param::connections(32)}).rbegin()->first;
  return fmt::format("On up to {:.0f} streams at most {}, so {}.", most, by_connections(peak),
                     peak(32) < most ? "a hard limit was met" : "no hard limit was met");
}

std::string false_dependencies(const ProbeRows& rows) {
  return fmt::format(
      "Chains of kernels hold each other up {}.", by_connections([&](int connections) {
        const Curve times =
            rows.curve(measure::chains, param::streams, {param::connections(connections)});
        // Two chains in one queue take 1.75 times as long as one.
        const auto held = std::ranges::find_if(times, [&](const auto& each) {
          return each.second.value > 1.5 * times.begin()->second.value;
        });
        return held == times.end()
                   ? fmt::format("on none of up to {:.0f} streams", times.rbegin()->first)
                   : fmt::format("from {:.0f} streams", held->first);
      }));
}

std::string short_kernels(const ProbeRows& rows) {
  const auto helps = [&](Measure measure) {
    const Curve gain = ratio(rows.curve(measure, param::us, {param::streams(1)}),
                             rows.curve(measure, param::us, {param::streams(4)}));
    const std::optional<double> from = holds_from(gain, gains);
    if (!from) {
      return fmt::format("not even on kernels of {}", time_text(gain.rbegin()->first));
    }
    return fmt::format("{} kernels of {} ({})", *from == gain.begin()->first ? "even on" : "from",
                       time_text(*from), format_speedup(gain.at(*from).value));
  };
  return fmt::format("As the host launches them, 4 streams gain {}; once everything is queued, {}.",
                     helps(measure::short_live), helps(measure::short_gated));
}

std::string default_streams(const ProbeRows& rows) {
  const auto behaviour = [&](const char* which) {
    const auto beside = [&](const char* others) {
      const double peak =
          rows.at(measure::beside_default, {param::default_stream(which), param::others(others)})
              .value;
      return fmt::format("{} {} streams ({:.0f} of 3 kernels at once)",
                         peak < 3 ? "holds up" : "runs beside", others, peak);
    };
    return fmt::format("{} and {}", beside("blocking"), beside("non-blocking"));
  };
  return fmt::format("The legacy one {}; the per-thread one {}.", behaviour("legacy"),
                     behaviour("per-thread"));
}

}  // namespace

Topic concurrency_topic() {
  return {
      "concurrency",
      {{"How many kernels really run at once?", resident,
        Plot{"Kernels running at once",
             {measure::resident},
             param::streams,
             "streams, with one kernel each"}},
       {"Where do false dependencies start?", false_dependencies,
        Plot{"A chain of 4 kernels of 100 µs on each stream",
             {measure::chains},
             param::streams,
             "streams"}},
       {"How short can a kernel be before streams stop helping?", short_kernels,
        Plot{"32 kernels",
             {measure::short_live, measure::short_gated},
             param::us,
             "kernel length in µs",
             {param::connections(8)}}},
       {"What do the default streams do?", default_streams}},
      "Every kernel is one block of 256 threads, and notes its own start and end. Each setting of "
      "CUDA_DEVICE_MAX_CONNECTIONS has a process of its own, and the last two questions use the "
      "default of 8. Chains are issued depth first behind a gate, and count as held up at 1.5 "
      "times the time of one. A default stream's kernel is launched between two on other streams."};
}

}  // namespace tailwave
