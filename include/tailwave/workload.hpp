#pragma once

#include <cuda_runtime_api.h>

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "tailwave/parameters.hpp"
#include "tailwave/plan.hpp"

namespace tailwave {

enum class Verification : std::uint8_t { equal, nondeterministic, wrong };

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

}  // namespace tailwave
