#include <vector>

#include "costs/kernels.hpp"
#include "costs/probes.hpp"
#include "costs/transfers.hpp"
#include "runner/streams.hpp"

namespace tailwave {
namespace {

constexpr int most_pieces = 100;

void time_pieces(Bench& bench, const Streams& streams, std::size_t bytes) {
  const Transfers transfers(bytes, most_pieces);
  const std::vector<std::byte> pageable(bytes * most_pieces);
  for (const auto& [memory, source] :
       {std::pair("pinned", transfers.pinned()), std::pair("pageable", pageable.data())}) {
    const auto time = [&, host = source](int pieces, int stream_count) {
      return time_to_idle([&] {
        for (int piece = 0; piece < pieces; ++piece) {
          transfers.upload_from(host, piece, streams.at(piece % stream_count));
        }
      });
    };
    for (const int pieces : {1, 2, 10, most_pieces}) {
      const Params params = {param::pieces(pieces), param::bytes(bytes), param::memory(memory)};
      bench.add(measure::uploads_in_turn, params, [=] { return time(pieces, 1); });
      bench.add(measure::uploads_at_once, params, [=] { return time(pieces, pieces); });
    }
    bench.sample(2);
  }
}

void time_pairs(Bench& bench, const Streams& streams) {
  const Transfers transfers(32'000'000, 2);
  const Ns kernel_ns = transfers.upload_ns(streams.origin());
  for (const bool at_once : {false, true}) {
    const Measure measure = at_once ? measure::pair_at_once : measure::pair_in_turn;
    cudaStream_t second = streams.at(at_once ? 1 : 0);
    const auto beside_upload = [&](auto other) {
      return [&, other] {
        return time_to_idle([&] {
          transfers.upload(0, streams.origin());
          other();
        });
      };
    };
    bench.add(measure, {param::with("download")},
              beside_upload([&, second] { transfers.download(1, second); }));
    bench.add(measure, {param::with("kernel")},
              beside_upload([=] { launch_filling(second, kernel_ns); }));
  }
  bench.sample();
}

/// A stream and a slot for each batch in flight.
void time_batches(Bench& bench, const Streams& streams) {
  constexpr int batches = 100;
  constexpr std::size_t batch_bytes = 10UL * 224 * 224 * 3;
  constexpr int most_in_flight = 16;
  const Transfers transfers(batch_bytes, most_in_flight);
  const Ns kernel_ns = transfers.upload_ns(streams.origin());
  for (const int in_flight : {1, 2, 3, 4, 6, 8, most_in_flight}) {
    bench.add(measure::images, {param::in_flight(in_flight)}, [&, in_flight] {
      return time_to_idle([&] {
        for (int batch = 0; batch < batches; ++batch) {
          const int slot = batch % in_flight;
          transfers.upload(slot, streams.at(slot));
          launch_filling(streams.at(slot), kernel_ns);
          transfers.download(slot, streams.at(slot));
        }
      });
    });
  }
  bench.sample(4);
}

}  // namespace

void probe_copies(Bench& bench) {
  bench.note(measure::copy_engines, {}, device_attribute(cudaDevAttrAsyncEngineCount));
  const Streams streams(most_pieces);
  time_pieces(bench, streams, 4000);
  time_pairs(bench, streams);
  time_batches(bench, streams);
  time_pieces(bench, streams, 1'000'000);
}

}  // namespace tailwave
