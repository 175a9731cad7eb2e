// CUB and Thrust hotspots for replay_accuracy.py: four tasks each.
//   cub-hotspots CASE           the program: "task" ranges on the default stream, sharing scratch
//   cub-hotspots CASE --truth   its times in µs as written and rewritten, as JSON
#include <nvtx3/nvToolsExt.h>
#include <thrust/execution_policy.h>
#include <thrust/sort.h>
#include <thrust/transform.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <cstdio>
#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_scan.cuh>
#include <functional>
#include <map>
#include <string>
#include <vector>

#include "workloads/data.cuh"

using tailwave::check;
using tailwave::DeviceArray;

struct Scratch {
  using value_type = char;
  char* allocate(std::ptrdiff_t /*bytes*/) const { return memory.data(); }
  void deallocate(char* /*memory*/, std::size_t /*bytes*/) const {}

  DeviceArray<char> memory{std::size_t{64} << 20};
};

struct Task {
  int count;
  DeviceArray<unsigned> in;
  DeviceArray<unsigned> out;
};

/// The stream is null in the program as written.
using Work = void (*)(const Task&, Scratch&, cudaStream_t);

void cub_sort(const Task& task, Scratch& scratch, cudaStream_t stream) {
  std::size_t bytes = scratch.memory.bytes();
  check(cub::DeviceRadixSort::SortKeys(scratch.memory.data(), bytes, task.in.data(),
                                       task.out.data(), task.count, 0, 32, stream));
}

void cub_scan(const Task& task, Scratch& scratch, cudaStream_t stream) {
  std::size_t bytes = scratch.memory.bytes();
  check(cub::DeviceScan::InclusiveSum(scratch.memory.data(), bytes, task.in.data(), task.out.data(),
                                      task.count, stream));
}

void thrust_sort(const Task& task, Scratch& scratch, cudaStream_t stream) {
  const auto run = [&](auto policy) {
    unsigned* const out = task.out.data();
    thrust::transform(policy, task.in.data(), task.in.data() + task.count, out,
                      thrust::negate<unsigned>());
    thrust::sort(policy, out, out + task.count);
  };
  stream == nullptr ? run(thrust::device) : run(thrust::cuda::par_nosync(scratch).on(stream));
}

class Rewrite {
 public:
  Rewrite(Work work, const std::vector<Task>& tasks) : work_(work), tasks_(&tasks) {
    std::ranges::generate(streams_, [] { return tailwave::make_stream(); });
    std::ranges::generate(events_, [] { return tailwave::make_event(); });
  }

  cudaStream_t origin() const { return streams_[0].get(); }

  void enqueue(int streams) {
    for (int i = 1; i < streams; ++i) {
      order(0, i, i == 1);
    }
    for (int t = 0; t < 4; ++t) {
      work_((*tasks_)[t], scratch_[t % streams], streams_[t % streams].get());
    }
    for (int i = 1; i < streams; ++i) {
      order(i, 0, true);
    }
  }

  std::function<void()> graph(int streams) {
    cudaGraph_t captured = nullptr;
    cudaGraphExec_t executable = nullptr;
    enqueue(streams);
    check(cudaStreamBeginCapture(origin(), cudaStreamCaptureModeGlobal));
    enqueue(streams);
    check(cudaStreamEndCapture(origin(), &captured));
    check(cudaGraphInstantiate(&executable, captured));
    return [=, this] { check(cudaGraphLaunch(executable, origin())); };
  }

 private:
  void order(int first, int then, bool record) {
    if (record) {
      check(cudaEventRecord(events_[first].get(), streams_[first].get()));
    }
    check(cudaStreamWaitEvent(streams_[then].get(), events_[first].get()));
  }

  Work work_;
  const std::vector<Task>* tasks_;
  std::array<Scratch, 4> scratch_;
  std::array<tailwave::OwnedStream, 4> streams_;
  std::array<tailwave::OwnedEvent, 4> events_;
};

double median_us(cudaStream_t stream, const std::function<void()>& work) {
  std::array<double, 101> times{};
  for (double& time : times) {
    const auto start = std::chrono::steady_clock::now();
    work();
    check(cudaStreamSynchronize(stream));
    time =
        std::chrono::duration<double, std::micro>(std::chrono::steady_clock::now() - start).count();
  }
  std::ranges::sort(times);
  return times[times.size() / 2];
}

int main(int argc, char** argv) try {
  const std::map<std::string, std::pair<Work, int>> cases = {
      {"cub-sort-100k", {cub_sort, 100'000}},
      {"cub-sort-1M", {cub_sort, 1'000'000}},
      {"cub-sort-10M", {cub_sort, 10'000'000}},
      {"cub-scan-10M", {cub_scan, 10'000'000}},
      {"thrust-sort-2M", {thrust_sort, 2'000'000}}};
  const auto [work, count] = cases.at(argv[1]);
  std::vector<Task> tasks;
  tasks.reserve(4);
  for (int t = 0; t < 4; ++t) {
    tasks.push_back(
        {count, tailwave::random_array<unsigned>(count, t, nullptr), DeviceArray<unsigned>(count)});
  }
  Scratch shared;
  const double as_written = median_us(nullptr, [&, run = work] {
    for (const Task& task : tasks) {
      nvtxRangePushA("task");
      run(task, shared, nullptr);
      nvtxRangePop();
    }
  });
  if (argc > 2) {
    Rewrite rewrite(work, tasks);
    const auto time = [&](const std::function<void()>& variant) {
      return median_us(rewrite.origin(), variant);
    };
    std::printf(
        R"({"%s": {"stay-serial": %.2f, "streams": %.2f, "graph": %.2f, "streams+graph": %.2f}})"
        "\n",
        argv[1], as_written, time([&] { rewrite.enqueue(4); }), time(rewrite.graph(1)),
        time(rewrite.graph(4)));
  }
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
