#include <algorithm>
#include <array>

#include "costs/kernels.hpp"
#include "costs/probes.hpp"
#include "runner/gate.hpp"
#include "runner/streams.hpp"

namespace tailwave {
namespace {

constexpr int burst = 32;

void add_host_times(Bench& bench, cudaStream_t stream, volatile int* started) {
  bench.add(measure::call, {}, [=] { return host_time(stream, 1, [&] { launch_empty(stream); }); });
  bench.add(measure::call_in_burst, {},
            [=] { return host_time(stream, burst, [&] { launch_empty(stream); }); });
  bench.add(measure::call_to_start, {}, [=] {
    *started = 0;
    const Ns start = now_ns();
    launch_signal(stream, started);
    // A driver that batches launches sends this one only when it is asked about it.
    while (*started == 0 && (now_ns() - start < 1000 * microsecond ||
                             cudaStreamQuery(stream) == cudaErrorNotReady)) {
    }
    const Ns time = now_ns() - start;
    wait_for(stream);
    return time;
  });
  bench.add(measure::call_and_synchronize, {}, [=] {
    return wall_ns([&] {
      launch_empty(stream);
      wait_for(stream);
    });
  });
}

struct Depth {
  int launches = 0;
  bool blocked = false;
};

/// Launches behind a closed gate. A call that blocks returns only when the gate gives up.
Depth fill_queue(Gate& gate, cudaStream_t stream) {
  Depth depth;
  gate.time(stream, gate_timeout_ns, [&] {
    const Ns start = now_ns();
    while (!depth.blocked && now_ns() - start < gate_timeout_ns / 2) {
      depth.blocked = wall_ns([&] { launch_empty(stream); }) > gate_timeout_ns * 2 / 5;
      depth.launches += depth.blocked ? 0 : 1;
    }
  });
  return depth;
}

}  // namespace

void probe_launch(Bench& bench) {
  const OwnedStream owned = make_stream();
  cudaStream_t stream = owned.get();
  const PinnedArray<int> started(1);
  const OwnedEvent before = make_event(cudaEventDefault);
  const OwnedEvent after = make_event(cudaEventDefault);
  StampedKernels kernels(3);
  Gate gate;

  add_host_times(bench, stream, started.data());
  bench.add(measure::between_events, {}, [&] {
    check(cudaEventRecord(before.get(), stream));
    launch_empty(stream);
    check(cudaEventRecord(after.get(), stream));
    wait_for(stream);
    return elapsed_ns(before, after);
  });
  bench.add(measure::gap, {}, [&]() -> std::optional<Ns> {
    const auto queued = gate.time(stream, gate_timeout_ns, [&] {
      for (int i = 0; i < 3; ++i) {
        kernels.launch(stream, microsecond);
      }
    });
    const std::vector<Op> ran = kernels.collect();
    return queued ? std::optional(ran[2].start - ran[1].end) : std::nullopt;
  });
  bench.sample_distributions(5);

  std::array<Depth, 3> depths;
  std::ranges::generate(depths, [&] { return fill_queue(gate, stream); });
  std::ranges::sort(depths, {}, &Depth::launches);
  bench.note(depths[1].blocked ? measure::limit : measure::most_tried, {}, depths[1].launches);
}

}  // namespace tailwave
