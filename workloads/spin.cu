#include "tailwave/global_timer.cuh"
#include "tailwave/tasks.hpp"
#include "workloads/builtin.hpp"
#include "workloads/data.cuh"
#include "workloads/grid_tasks.cuh"

namespace tailwave {
namespace {

/// Holds its block slot and uses nothing else, like a kernel that waits on memory latency.
__global__ void spin(BlockHooks hooks, const std::uint64_t* input, std::uint64_t* output,
                     float mean_ns, float spread) {
  hooks.enter();
  if (threadIdx.x == 0) {
    const std::int64_t start = global_timer_ns();
    const std::uint64_t value = input[blockIdx.x];
    const float offset = (2 * random_value<float>(value, 0)) - 1;
    const auto length = static_cast<std::int64_t>(mean_ns * (1 + (spread * offset)));
    while (global_timer_ns() - start < length) {
    }
    output[blockIdx.x] = mix(value);
  }
  __syncthreads();
  hooks.leave();
}

struct WrongLink {
  const std::uint64_t* input;
  const std::uint64_t* output;
  int kernels;

  __device__ bool operator()(std::size_t i) const {
    std::uint64_t value = input[i];
    for (int k = 0; k < kernels; ++k) {
      value = mix(value);
    }
    return value != output[i];
  }
};

/// Spin kernels in a row, each reading what the one before wrote.
class SpinTask : public GridTask {
 public:
  SpinTask(const Setup& setup, int index, int count = 1)
      : GridTask(plan_grid(setup.arguments, count, kernel(),
                           static_cast<int>(value_or(setup, "smem", 0)))),
        kernels_(static_cast<int>(value_or(setup, "kernels", 1))),
        mean_ns_(static_cast<float>(setup.arguments.real("us") * 1e3)),
        spread_(static_cast<float>(value_or(setup, "spread", 0))),
        input_(grid.blocks),
        output_(grid.blocks) {
    respect_watchdog(1e-9 * mean_ns_ * (1 + spread_) * grid.whole_waves());
    // Inputs decide how long blocks last, so a batch has those of its tasks.
    const std::size_t each = grid.blocks / count;
    for (int task = 0; task < count; ++task) {
      randomise(input_.data() + (task * each), each, index + task, setup.stream);
    }
  }

  static const void* kernel() { return reinterpret_cast<const void*>(spin); }

  int steps() const { return kernels_; }

  void enqueue(int step, cudaStream_t stream) {
    launch(spin, stream, step == 0 ? input_.data() : output_.data(), output_.data(), mean_ns_,
           spread_);
  }

  void spoil(cudaStream_t stream) { spoil_array(output_, stream); }

  bool correct(cudaStream_t stream) {
    return sum_over(output_.size(), WrongLink{input_.data(), output_.data(), kernels_}, stream) ==
           0;
  }

 private:
  static double value_or(const Setup& setup, std::string_view name, double otherwise) {
    return setup.arguments.has(name) ? setup.arguments.real(name) : otherwise;
  }

  int kernels_;
  float mean_ns_;
  float spread_;
  DeviceArray<std::uint64_t> input_;
  DeviceArray<std::uint64_t> output_;
};

Parameter block_time(const std::string& fallback) {
  return {.name = "us",
          .help = "Microseconds that a block lasts",
          .type = Parameter::Type::real,
          .fallback = fallback,
          .min = 0.01,
          .max = 1e6};
}

}  // namespace

WorkloadInfo spin_workload() {
  return {.name = "spin",
          .summary = "Latency-bound: each block holds its slot for a fixed time",
          .parameters = with_grid({block_time("100"),
                                   {.name = "smem",
                                    .help = "Bytes of shared memory in a block",
                                    .fallback = "0",
                                    .min = 0,
                                    .max = 1 << 20},
                                   {.name = "spread",
                                    .help = "Block times vary evenly by up to this share of us",
                                    .type = Parameter::Type::real,
                                    .fallback = "0",
                                    .min = 0,
                                    .max = 1}}),
          .create = make_grid_tasks<SpinTask>};
}

WorkloadInfo chain_workload() {
  return {.name = "chain",
          .summary = "Launch-bound: many tiny kernels, each waiting for the one before",
          .parameters =
              {{.name = "kernels", .help = "Kernels in a task", .fallback = "20", .max = 1e5},
               {.name = "blocks", .help = "Blocks in a kernel", .fallback = "1", .max = 1e7},
               {.name = "block", .help = "Threads in a block", .fallback = "128", .max = 1024},
               block_time("1")},
          .create = make_grid_tasks<SpinTask>};
}

}  // namespace tailwave
