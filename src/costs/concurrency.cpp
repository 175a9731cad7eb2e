#include <algorithm>

#include "analysis/timeline/overlap.hpp"
#include "costs/kernels.hpp"
#include "costs/probes.hpp"
#include "runner/environment.hpp"
#include "runner/gate.hpp"
#include "runner/streams.hpp"

namespace tailwave {
namespace {

constexpr int most_streams = 256;

/// The most that ran at once, in the best of three tries: a stalled host can only lower it.
template <class Enqueue>
int peak_of(StampedKernels& kernels, Enqueue enqueue) {
  int peak = 0;
  for (int i = 0; i < 3; ++i) {
    enqueue();
    peak = std::max(peak, measure_overlap(kernels.collect()).peak_concurrency);
  }
  return peak;
}

/// The kernels outlast the time that the host needs to launch them all.
void count_resident(Bench& bench, const Streams& streams, StampedKernels& kernels) {
  for (const int count : {1, 2, 4, 8, 16, 32, 64, 96, 128, 192, most_streams}) {
    const int peak = peak_of(kernels, [&] {
      for (int i = 0; i < count; ++i) {
        kernels.launch(streams.at(i), (500 + (25 * count)) * microsecond);
      }
    });
    bench.note(measure::resident, {param::streams(count)}, peak);
  }
}

/// A chain that waits at the head of a hardware queue holds up the streams behind it.
void time_chains(Bench& bench, Streams& streams, Gate& gate) {
  for (const int count : {1, 2, 4, 8, 9, 16, 32, 33, 64}) {
    bench.add(measure::chains, {param::streams(count)}, [&, count] {
      return gate.time(streams.origin(), gate_timeout_ns, [&] {
        streams.fork(count);
        for (int kernel = 0; kernel < 4 * count; ++kernel) {
          launch_small(streams.at(kernel / 4), 100 * microsecond);
        }
        streams.join(count);
      });
    });
  }
  bench.sample();
}

void time_short_kernels(Bench& bench, Streams& streams, Gate& gate) {
  constexpr int kernels = 32;
  for (const Ns length_ns : {100, 500, 1000, 2000, 3000, 5000, 10'000, 20'000, 50'000}) {
    for (const int count : {1, 4}) {
      const auto enqueue = [&streams, length_ns, count] {
        streams.fork(count);
        for (int kernel = 0; kernel < kernels; ++kernel) {
          launch_small(streams.at(kernel % count), length_ns);
        }
        streams.join(count);
      };
      const Params params = {param::us(static_cast<double>(length_ns) / microsecond),
                             param::streams(count)};
      bench.add(measure::short_live, params, [&streams, enqueue] {
        return wall_ns([&] {
          enqueue();
          streams.synchronize();
        });
      });
      bench.add(measure::short_gated, params,
                [&, enqueue] { return gate.time(streams.origin(), gate_timeout_ns, enqueue); });
    }
  }
  bench.sample(4);
}

/// A kernel on a default stream, launched between two on streams of their own.
void count_beside_default(Bench& bench, StampedKernels& kernels) {
  for (const bool blocking : {true, false}) {
    const auto make = [&] {
      cudaStream_t stream = nullptr;
      check(
          cudaStreamCreateWithFlags(&stream, blocking ? cudaStreamDefault : cudaStreamNonBlocking));
      return OwnedStream(stream);
    };
    const OwnedStream before = make();
    const OwnedStream after = make();
    for (const bool legacy : {true, false}) {
      const int peak = peak_of(kernels, [&] {
        for (cudaStream_t stream :
             {before.get(), legacy ? cudaStreamLegacy : cudaStreamPerThread, after.get()}) {
          kernels.launch(stream, 1000 * microsecond);
        }
      });
      bench.note(measure::beside_default,
                 {param::default_stream(legacy ? "legacy" : "per-thread"),
                  param::others(blocking ? "blocking" : "non-blocking")},
                 peak);
    }
  }
}

}  // namespace

void probe_concurrency(Bench& bench) {
  Streams streams(most_streams);
  StampedKernels kernels(most_streams);
  Gate gate;
  count_resident(bench, streams, kernels);
  time_chains(bench, streams, gate);
  if (connections_in_use() == 8) {
    time_short_kernels(bench, streams, gate);
    count_beside_default(bench, kernels);
  }
}

}  // namespace tailwave
