#include <array>
#include <deque>

#include "costs/kernels.hpp"
#include "costs/population.hpp"
#include "costs/probes.hpp"
#include "runner/gate.hpp"
#include "runner/streams.hpp"

namespace tailwave {
namespace {

constexpr int batch = 64;
constexpr int links = 32;
constexpr int most_forked = 128;
constexpr int most_events = 100'000;

/// Times create and destroy, of which `timed` picks one.
template <class Timed>
Measurement lifetime(Timed timed) {
  return [=] {
    std::array<OwnedEvent, batch> events;
    const Ns create = ns_per_call(batch, [&](int i) { events.at(i) = make_event(); });
    const Ns destroy = ns_per_call(batch, [&](int i) { events.at(i).reset(); });
    return timed(create, destroy);
  };
}

void time_calls(Bench& bench, int alive, cudaStream_t stream) {
  const Params params = {param::alive(alive)};
  const OwnedEvent plain = make_event();
  const OwnedEvent timing = make_event(cudaEventDefault);
  const OwnedEvent blocking = make_event(cudaEventDisableTiming | cudaEventBlockingSync);
  bench.add(measure::create, params, lifetime([](Ns create, Ns) { return create; }));
  bench.add(measure::destroy, params, lifetime([](Ns, Ns destroy) { return destroy; }));
  for (const auto& [name, event] : {std::pair("on", timing.get()), std::pair("off", plain.get())}) {
    const Params with_timing = {param::alive(alive), param::timing(name)};
    bench.add(measure::record, with_timing, [stream, recorded = event] {
      return host_time(stream, batch, [&] { check(cudaEventRecord(recorded, stream)); });
    });
  }
  bench.add(measure::query, params, [&] {
    check(cudaEventRecord(plain.get(), stream));
    wait_for(stream);
    return ns_per_call(batch, [&](int) { check(cudaEventQuery(plain.get())); });
  });
  for (const auto& [name, event] :
       {std::pair("spinning", plain.get()), std::pair("blocking", blocking.get())}) {
    // The kernel is long enough for a blocking wait to fall asleep. Its own length is taken off.
    bench.add(measure::synchronize, {param::alive(alive), param::wait(name)},
              [stream, awaited = event] {
                constexpr Ns length_ns = 200 * microsecond;
                return wall_ns([&] {
                         launch_small(stream, length_ns);
                         check(cudaEventRecord(awaited, stream));
                         check(cudaEventSynchronize(awaited));
                       }) -
                       length_ns;
              });
  }
  bench.sample();
}

enum class Via : std::uint8_t { stream, event, host };

/// A chain of kernels, each of which must follow the last. But for Via::stream, they alternate
/// between two streams, and the last is on the first stream again.
struct Chain {
  Streams streams{2};
  OwnedEvent done = make_event();
  StampedKernels kernels{links + 1};

  void enqueue(Via via) {
    kernels.launch(streams.origin(), 0);
    for (int link = 1; link <= links; ++link) {
      cudaStream_t before = streams.at((link - 1) % 2);
      cudaStream_t next = via == Via::stream ? streams.origin() : streams.at(link % 2);
      if (via == Via::event) {
        check(cudaEventRecord(done.get(), before));
        check(cudaStreamWaitEvent(next, done.get()));
      } else if (via == Via::host) {
        wait_for(before);
      }
      kernels.launch(next, 0);
    }
  }
};

void time_dependencies(Bench& bench, Gate& gate) {
  Chain chain;
  for (const auto& [name, how] : {std::pair("stream", Via::stream), std::pair("event", Via::event),
                                  std::pair("host", Via::host)}) {
    const auto enqueue = [&chain, via = how] { chain.enqueue(via); };
    bench.add(measure::dependency_host, {param::via(name)}, [&chain, enqueue] {
      const Ns time = wall_ns(enqueue);
      chain.kernels.collect();
      return time / (links + 1);
    });
    bench.add(measure::dependency_gpu, {param::via(name)},
              [&, enqueue, via = how]() -> std::optional<Ns> {
                bool queued = true;
                if (via == Via::host) {
                  enqueue();
                } else {
                  queued = gate.time(chain.streams.origin(), gate_timeout_ns, enqueue).has_value();
                }
                const std::vector<Op> kernels = chain.kernels.collect();
                return queued ? std::optional((kernels.back().start - kernels.front().end) / links)
                              : std::nullopt;
              });
  }
  bench.sample();
}

void time_fork_and_join(Bench& bench, Gate& gate) {
  Streams streams(most_forked);
  for (int count = 2; count <= most_forked; count *= 2) {
    const Params params = {param::streams(count)};
    // Returns the host's time for the fork and the join alone.
    const auto enqueue = [&streams, count] {
      const Ns fork = wall_ns([&] { streams.fork(count); });
      for (int i = 0; i < count; ++i) {
        launch_empty(streams.at(i));
      }
      return fork + wall_ns([&] { streams.join(count); });
    };
    bench.add(measure::fork_join_host, params, [&streams, enqueue] {
      const Ns time = enqueue();
      streams.synchronize();
      return time;
    });
    bench.add(measure::fork_join_gpu, params,
              [&, enqueue] { return gate.time(streams.origin(), gate_timeout_ns, enqueue); });
  }
  bench.add(measure::fork_join_gpu, {param::streams(1)}, [&] {
    return gate.time(streams.origin(), gate_timeout_ns, [&] { launch_empty(streams.origin()); });
  });
  bench.sample(2);
}

/// The driver reuses destroyed events. These all stay alive, so each is really new.
void time_fresh(Bench& bench) {
  constexpr int count = 4 * batch;
  std::deque<OwnedEvent> kept;
  bench.add(measure::create_fresh, {},
            [&] { return ns_per_call(count, [&](int) { kept.push_back(make_event()); }); });
  bench.sample(0.1);
}

}  // namespace

void probe_events(Bench& bench) {
  Gate gate;
  time_dependencies(bench, gate);
  time_fork_and_join(bench, gate);

  const OwnedStream stream = make_stream();
  Population<OwnedEvent> events([] { return make_event(); });
  for (const int alive : {1, 100, 10'000, most_events}) {
    if (!events.grow_to(alive)) {
      break;
    }
    time_calls(bench, alive, stream.get());
  }
  if (events.size() == most_events) {
    time_fresh(bench);
  }
  events.finish(bench);
}

}  // namespace tailwave
