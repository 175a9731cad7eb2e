#include "costs/probes.hpp"

#include <array>

#include "costs/kernels.hpp"
#include "runner/disturbance.hpp"

namespace tailwave {

std::span<const ProbePart> probe_parts() {
  static constexpr auto parts = std::to_array<ProbePart>({{"streams", probe_streams},
                                                          {"events", probe_events},
                                                          {"launch", probe_launch},
                                                          {"graphs", probe_graphs},
                                                          {"copies", probe_copies},
                                                          {"scheduling", probe_scheduling},
                                                          {"concurrency", probe_concurrency, 1},
                                                          {"concurrency", probe_concurrency, 8},
                                                          {"concurrency", probe_concurrency, 32}});
  return parts;
}

Bench bench_for(const ProbePart& part, const Sampling& sampling) {
  return {std::string(part.probe),
          part.connections > 0 ? Params{param::connections(part.connections)} : Params(), sampling};
}

std::vector<Cost> run_probe(const ProbePart& part, const Sampling& sampling) {
  Bench bench = bench_for(part, sampling);
  try {
    load_kernels();
    DisturbanceProbe disturbance;
    const double foreign_before = disturbance.foreign_share(nullptr);
    part.measure(bench);
    bench.note(measure::foreign_share, {},
               std::min(foreign_before, disturbance.foreign_share(nullptr)));
  } catch (const std::exception& error) {
    const bool lacks_memory = dynamic_cast<const DoesNotFit*>(&error) != nullptr;
    bench.stop(fmt::format("{}{}", lacks_memory ? "the probe " : probe_failed, error.what()));
  }
  return bench.rows();
}

}  // namespace tailwave
