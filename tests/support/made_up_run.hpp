#pragma once

#include <vector>

#include "support/h100.hpp"
#include "tailwave/result.hpp"

namespace tailwave::testing {

struct MadeUpKernel {
  Ns start;
  Ns end;
  Index stream;
  double waves;
};

/// On an H100, with 1,024-thread blocks.
inline Trace made_up_trace(const std::vector<MadeUpKernel>& kernels) {
  Trace trace{.devices = {h100()}, .names = {"kernel"}};
  for (const MadeUpKernel& kernel : kernels) {
    const Shape shape{
        .grid = static_cast<std::int64_t>(kernel.waves * 264), .block = 1024, .registers = 16};
    if (trace.shapes.empty() || trace.shapes.back() != shape) {
      trace.shapes.push_back(shape);
    }
    while (trace.streams.size() <= kernel.stream) {
      trace.streams.push_back({.id = std::ssize(trace.streams)});
    }
    trace.ops.push_back({.start = kernel.start,
                         .end = kernel.end,
                         .stream = kernel.stream,
                         .shape = static_cast<Index>(trace.shapes.size() - 1)});
  }
  return trace;
}

/// Four tasks. Its 40 samples alternate either side of `us`, so its interval is `us` ± `noise`.
inline Row made_up_row(Launch launch, int streams, double us, double noise = 0.002) {
  Row row{.schedule = {launch, streams},
          .stream_of_task = {0, 1 % streams, 2 % streams, 3 % streams},
          .graph_build_ns = launch == Launch::graph ? 500'000 : 0,
          .no_records = "made up"};
  for (int i = 0; i < 40; ++i) {
    row.samples.push_back(static_cast<Ns>(us * 1e3 * (i % 2 == 0 ? 1 - noise : 1 + noise)));
  }
  return row;
}

inline Experiment made_up_experiment(const std::vector<Row>& rows) {
  Experiment experiment{.workload = "sort",
                        .arguments = {{{"n", "1000000"}, {"type", "u32"}}},
                        .connections = 8,
                        .rows = rows,
                        .task_ns = {1, 1, 1, 1},
                        .scratch_bytes = std::vector<std::int64_t>(4, 40'000'000)};
  for (const Row& row : rows) {
    experiment.plan.schedules.push_back(row.schedule);
  }
  return experiment;
}

/// Four 1.25-wave kernels, which gain 1.6x from their tails.
inline Run made_up_run() {
  using enum Launch;
  Experiment experiment = made_up_experiment(
      {made_up_row(live, 1, 810), made_up_row(live, 4, 520), made_up_row(gated, 1, 800),
       made_up_row(gated, 4, 500), made_up_row(graph, 1, 805), made_up_row(graph, 4, 500)});
  experiment.rows[2].records = made_up_trace({{0, 200'000, 0, 1.25},
                                              {200'000, 400'000, 0, 1.25},
                                              {400'000, 600'000, 0, 1.25},
                                              {600'000, 800'000, 0, 1.25}});
  experiment.rows[3].records = made_up_trace({{0, 200'000, 0, 1.25},
                                              {100'000, 300'000, 1, 1.25},
                                              {200'000, 400'000, 2, 1.25},
                                              {200'000, 500'000, 3, 1.25}});
  experiment.rows[2].traced_ns = 808'000;
  experiment.rows[3].traced_ns = 510'000;
  experiment.rows[2].traced_iterations = experiment.rows[3].traced_iterations = 1;
  return {.id = "made-up",
          .date = "2027-01-02T00:00:00Z",
          .environment = {.device = h100()},
          .experiments = {experiment}};
}

}  // namespace tailwave::testing
