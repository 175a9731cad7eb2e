#include <unistd.h>

#include <fstream>

#include "costs/kernels.hpp"
#include "costs/population.hpp"
#include "costs/probes.hpp"

namespace tailwave {
namespace {

constexpr Ns pending_ns = 200 * microsecond;

double device_bytes_free() {
  std::size_t free = 0;
  std::size_t total = 0;
  check(cudaMemGetInfo(&free, &total));
  return static_cast<double>(free);
}

double host_bytes_resident() {
  double all_pages = 0;
  double resident_pages = 0;
  std::ifstream("/proc/self/statm") >> all_pages >> resident_pages;
  return resident_pages * static_cast<double>(sysconf(_SC_PAGESIZE));
}

void time_first(Bench& bench) {
  OwnedStream stream;
  const Ns create = wall_ns([&] { stream = make_stream(); });
  const Ns destroy = wall_ns([&] { stream.reset(); });
  bench.note(measure::first_create, {}, static_cast<double>(create) / microsecond);
  bench.note(measure::first_destroy, {}, static_cast<double>(destroy) / microsecond);
}

void time_per_use(Bench& bench, cudaStream_t pooled) {
  for (const int us : {1, 3, 10, 30, 100, 300, 1000, 3000}) {
    const auto task = [us](cudaStream_t stream) {
      launch_small(stream, us * microsecond);
      wait_for(stream);
    };
    bench.add(measure::task, {param::us(us), param::stream("pooled")},
              [=] { return wall_ns([&] { task(pooled); }); });
    bench.add(measure::task, {param::us(us), param::stream("new")},
              [=] { return wall_ns([&] { task(make_stream().get()); }); });
  }
  bench.sample(3);
}

/// Work is pending on another stream during a create, and on the stream itself during its destroy.
void time_one_more(Bench& bench, int alive, cudaStream_t other) {
  for (const bool pending : {false, true}) {
    const Params params = {param::alive(alive), param::work(pending ? "pending" : "idle")};
    const auto time_during_work = [pending](cudaStream_t stream, auto call) {
      if (pending) {
        launch_small(stream, pending_ns);
      }
      const Ns time = wall_ns(call);
      if (pending) {
        wait_for_gpu();
      }
      return time;
    };
    bench.add(measure::create, params, [=] {
      OwnedStream stream;
      return time_during_work(other, [&] { stream = make_stream(); });
    });
    bench.add(measure::destroy, params, [=] {
      OwnedStream stream = make_stream();
      return time_during_work(stream.get(), [&] { stream.reset(); });
    });
  }
  bench.add(measure::create_and_destroy, {param::alive(alive)},
            [] { return ns_per_call(16, [](int) { make_stream(); }); });
  bench.sample();
}

}  // namespace

void probe_streams(Bench& bench) {
  time_first(bench);
  const OwnedStream first = make_stream();
  time_per_use(bench, first.get());
  time_one_more(bench, 1, first.get());

  Population<OwnedStream> others([] { return make_stream(); });
  const double device_free = device_bytes_free();
  const double host_resident = host_bytes_resident();
  double device_bytes_each = 0;
  for (const int alive : {10, 100, 1000, 10'000}) {
    // Other programs, and a display, need memory too.
    if ((alive - others.size()) * device_bytes_each > device_bytes_free() / 2 ||
        !others.grow_to(alive)) {
      break;
    }
    const Params params = {param::alive(alive)};
    device_bytes_each = (device_free - device_bytes_free()) / alive;
    bench.note(measure::device_memory, params, device_bytes_each);
    bench.note(measure::host_memory, params, (host_bytes_resident() - host_resident) / alive);
    bench.spread(measure::grow, params, others.times());
    time_one_more(bench, alive, first.get());
  }
  others.finish(bench);
}

}  // namespace tailwave
