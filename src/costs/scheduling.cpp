#include <array>
#include <random>

#include "costs/kernels.hpp"
#include "costs/probes.hpp"
#include "costs/transfers.hpp"
#include "runner/streams.hpp"

namespace tailwave {
namespace {

using Job = std::pair<std::string_view, std::function<void(cudaStream_t)>>;

constexpr int backlog = 100;
constexpr Ns job_ns = 100 * microsecond;

/// From a newcomer's call until it is done, while another stream works through its backlog.
void time_newcomers(Bench& bench, const Streams& streams, const Transfers& large) {
  const Streams urgent(1, Priority::falling);
  const Transfers medium(1'000'000, 1);
  // The driver can take another path for a copy this small.
  const Transfers tiny(4000, 1);
  const auto backlogs = std::to_array<Job>(
      {{"nothing", [](cudaStream_t) {}},
       {"small", [](cudaStream_t stream) { launch_small(stream, job_ns); }},
       {"filling", [](cudaStream_t stream) { launch_filling(stream, job_ns, 4); }},
       {"uploads", [&](cudaStream_t stream) { large.upload(0, stream); }}});
  const auto newcomers =
      std::to_array<Job>({{"kernel", [](cudaStream_t stream) { launch_small(stream, 0); }},
                          {"upload", [&](cudaStream_t stream) { medium.upload(0, stream); }},
                          {"tiny-upload", [&](cudaStream_t stream) { tiny.upload(0, stream); }}});
  std::mt19937 random(1);
  const auto time_wait = [&](const Job& ahead, const Job& newcomer, cudaStream_t stream) {
    for (int i = 0; i < backlog; ++i) {
      ahead.second(streams.origin());
    }
    // Otherwise it would always arrive at the same point of the running job.
    const Ns arrival = now_ns() + std::uniform_int_distribution<Ns>(0, job_ns)(random);
    while (now_ns() < arrival) {
    }
    const Ns time = wall_ns([&] {
      newcomer.second(stream);
      wait_for(stream);
    });
    wait_for_gpu();
    return time;
  };
  for (const Job& ahead : backlogs) {
    for (const Job& newcomer : newcomers) {
      for (const bool high : {false, true}) {
        bench.add(measure::wait,
                  {param::work(newcomer.first), param::behind(ahead.first),
                   param::priority(high ? "high" : "normal")},
                  [&, high] {
                    return time_wait(ahead, newcomer, high ? urgent.origin() : streams.at(1));
                  });
      }
    }
    bench.sample(ahead.first == "filling" ? 30 : 8);
  }
}

void time_orders(Bench& bench, const Streams& streams, const Transfers& transfers) {
  constexpr int stages = 3;
  const int tasks = streams.size();
  const Ns kernel_ns = transfers.upload_ns(streams.origin());
  const auto enqueue = [&](int task, int stage, cudaStream_t stream) {
    if (stage == 1) {
      launch_filling(stream, kernel_ns);
    } else {
      stage == 0 ? transfers.upload(task, stream) : transfers.download(task, stream);
    }
  };
  for (const std::string_view order : {"serial", "depth", "breadth"}) {
    const bool serial = order == "serial";
    const bool breadth = order == "breadth";
    bench.add(measure::pipeline, {param::order(order)}, [&, serial, breadth] {
      return time_to_idle([&] {
        for (int i = 0; i < tasks * stages; ++i) {
          const int task = breadth ? i % tasks : i / stages;
          enqueue(task, breadth ? i / tasks : i % stages, streams.at(serial ? 0 : task));
        }
      });
    });
  }
  bench.sample();
}

/// Older GPUs signalled kernels that were issued in a row only when the last of them ended.
void time_last_download(Bench& bench, const Streams& streams, const Transfers& transfers) {
  for (const int kernels : {0, 3}) {
    bench.add(measure::last_download, {param::other_kernels(kernels)}, [&, kernels] {
      const Ns time = wall_ns([&] {
        launch_filling(streams.origin(), job_ns);
        for (int i = 0; i < kernels; ++i) {
          launch_filling(streams.at(1), 10 * job_ns);
        }
        transfers.download(0, streams.origin());
        streams.synchronize();
      });
      wait_for_gpu();
      return time;
    });
  }
  bench.sample();
}

}  // namespace

void probe_scheduling(Bench& bench) {
  const Streams streams(4);
  const Transfers transfers(4'000'000, streams.size());
  time_orders(bench, streams, transfers);
  time_last_download(bench, streams, transfers);
  time_newcomers(bench, streams, transfers);
}

}  // namespace tailwave
