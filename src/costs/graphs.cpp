#include <cmath>

#include "costs/kernels.hpp"
#include "costs/probes.hpp"
#include "runner/graph.hpp"
#include "runner/streams.hpp"

namespace tailwave {
namespace {

constexpr int fan_branches = 4;

/// Small kernels, dealt out to streams between a fork and a join.
struct Work {
  Streams* streams = nullptr;
  int nodes = 0;
  int branches = 1;
  Ns length_ns = 0;

  void enqueue() const {
    streams->fork(branches);
    for (int node = 0; node < nodes; ++node) {
      launch_small(streams->at(node % branches), length_ns);
    }
    streams->join(branches);
  }

  OwnedGraph capture() const {
    return capture_graph(streams->origin(), [&] { enqueue(); });
  }

  void launch(const OwnedGraphExec& graph) const {
    check(cudaGraphLaunch(graph.get(), streams->origin()));
  }

  Ns time_direct() const {
    return wall_ns([&] {
      enqueue();
      streams->synchronize();
    });
  }

  Ns time_launch(const OwnedGraphExec& graph) const {
    return wall_ns([&] {
      launch(graph);
      streams->synchronize();
    });
  }
};

void time_stages(Bench& bench, const Work& work, const Params& params) {
  const OwnedGraph graph = work.capture();
  const OwnedGraphExec launched = instantiate(graph);
  const OwnedGraphExec updated = instantiate(graph);
  work.time_launch(launched);
  work.time_launch(updated);
  bench.add(measure::capture, params, [&] {
    OwnedGraph captured;
    return wall_ns([&] { captured = work.capture(); });
  });
  bench.add(measure::instantiate, params, [&] {
    OwnedGraphExec fresh;
    return wall_ns([&] { fresh = instantiate(graph); });
  });
  Work changed = work;
  bench.add(measure::update, params, [&] {
    changed.length_ns = 1 - changed.length_ns;
    const OwnedGraph newer = changed.capture();
    cudaGraphExecUpdateResultInfo result{};
    return wall_ns([&] { check(cudaGraphExecUpdate(updated.get(), newer.get(), &result)); });
  });
  bench.add(measure::first_launch, params, [&] { return work.time_launch(instantiate(graph)); });
  bench.add(measure::launch, params, [&] { return work.time_launch(launched); });
  bench.add(measure::launch_call, params,
            [&] { return host_time(work.streams->origin(), 1, [&] { work.launch(launched); }); });
  bench.add(measure::direct, params, [&] { return work.time_direct(); });
  bench.sample(work.nodes < 1000 ? 1 : 2);
}

/// Kernels that last a multiple of what a launch call takes on this host.
void time_gain(Bench& bench, Streams& streams) {
  constexpr int nodes = 20;
  bench.add(measure::kernel_call, {}, [&] {
    return host_time(streams.origin(), nodes, [&] { launch_small(streams.origin(), 0); });
  });
  bench.sample();
  const double call_ns = *bench.rows().back().value * microsecond;
  for (const double multiple : {1.5, 5.0, 20.0, 50.0, 200.0}) {
    const Work work{
        .streams = &streams, .nodes = nodes, .length_ns = std::llround(multiple * call_ns)};
    const OwnedGraphExec graph = instantiate(work.capture());
    work.time_launch(graph);
    const Params params = {param::multiple(multiple)};
    bench.add(measure::long_direct, params, [&] { return work.time_direct(); });
    bench.add(measure::long_launch, params, [&] { return work.time_launch(graph); });
    bench.sample();
  }
}

}  // namespace

void probe_graphs(Bench& bench) {
  Streams streams(fan_branches);
  for (const int nodes : {1, 10, 100, 1000}) {
    time_stages(bench, {&streams, nodes}, {param::nodes(nodes), param::shape("chain")});
    if (nodes > fan_branches) {
      time_stages(bench, {&streams, nodes, fan_branches},
                  {param::nodes(nodes), param::shape("fan")});
    }
  }
  time_gain(bench, streams);
}

}  // namespace tailwave
