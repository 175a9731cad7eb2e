#pragma once

#include <cuda_runtime_api.h>

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "tailwave/blocks.hpp"
#include "tailwave/parameters.hpp"
#include "tailwave/plan.hpp"

namespace tailwave {

enum class Verification : std::uint8_t { equal, nondeterministic, wrong };

/// How long a program's host takes to queue work. `live` runs are slowed down to match.
struct HostPace {
  std::vector<std::int64_t> task_ns;  ///< For each task. Empty: as fast as enqueue() goes.
  std::int64_t switch_ns = 0;         ///< Added each time that work goes to another stream.
};

/// A set of independent tasks, each a sequence of steps on buffers of its own.
class Workload {
 public:
  Workload() = default;
  Workload(const Workload&) = delete;
  Workload& operator=(const Workload&) = delete;
  virtual ~Workload() = default;

  virtual int steps(int /*task*/) const { return 1; }

  /// Queues one step. This is what is timed.
  virtual void enqueue(int task, int step, cudaStream_t stream) = 0;

  /// Restores the inputs that the steps overwrite. Untimed, before every sample.
  virtual void reset(cudaStream_t /*stream*/) {}

  /// Spoils the outputs, so that verify() cannot pass on what an earlier schedule left.
  virtual void spoil(cudaStream_t /*stream*/) {}

  /// Checks the outputs after spoil(), reset() and one run of every task.
  virtual Verification verify(cudaStream_t stream) = 0;

  /// Why this launch mode cannot be used, or nothing.
  virtual std::string obstacle(Launch /*launch*/) const { return {}; }

  /// Temporary memory that tasks on one stream could share.
  virtual std::int64_t scratch_bytes(int /*task*/) const { return 0; }

  virtual HostPace host_pace() const { return {}; }

  /// The work of all tasks done this way, as task 0 of a new workload. Null if it is not offered.
  /// Throws DoesNotFit if this GPU cannot do it.
  virtual std::unique_ptr<Workload> remedy(Remedy /*which*/) const { return nullptr; }

  /// Calls `run` with every block noting its SM, start and end, and returns the notes of the last
  /// run of each task. Nothing, without calling it, if the kernels cannot.
  virtual std::optional<BlockTrace> record_blocks(const std::function<void()>& /*run*/) {
    return std::nullopt;
  }
};

/// What a workload is made from. Its set-up work goes on `stream`.
struct Setup {
  Arguments arguments;
  int tasks = 0;
  cudaStream_t stream = nullptr;
};

struct WorkloadInfo {
  std::string name;
  std::string summary;
  std::vector<Parameter> parameters;
  std::unique_ptr<Workload> (*create)(const Setup&) = nullptr;
};

/// Rises whenever a built workload would no longer fit these headers.
inline constexpr int interface_version = 1;

/// What a built workload must agree with tailwave on: the version, and the standard library's ABI.
inline constexpr int interface_stamp =
    (interface_version * 1000) + static_cast<int>(sizeof(WorkloadInfo));

}  // namespace tailwave

/// Ends a workload file. Its arguments initialise a WorkloadInfo.
#define TAILWAVE_WORKLOAD(...)                                                 \
  extern "C" __attribute__((visibility("default"))) int tailwave_interface() { \
    return tailwave::interface_stamp;                                          \
  }                                                                            \
  extern "C" __attribute__((visibility("default"))) void tailwave_describe(    \
      tailwave::WorkloadInfo* info) {                                          \
    *info = tailwave::WorkloadInfo{__VA_ARGS__};                               \
  }
