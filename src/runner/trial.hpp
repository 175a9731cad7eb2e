#pragma once

#include <optional>
#include <vector>

#include "analysis/assignment.hpp"
#include "runner/rig.hpp"
#include "tailwave/workload.hpp"

namespace tailwave {

/// A workload on one schedule, ready to be run again and again.
class Trial {
 public:
  Trial(Rig& rig, Workload& workload, const Plan& plan, const Schedule& schedule,
        const Assignment& assignment);

  /// Builds the graph and returns how long that took. Throws if the work cannot be captured.
  Ns build_graph();

  /// Runs the work once without a gate, which loads its kernels and shows the host's pace.
  void warm_up();

  /// Untimed: restores the inputs, and leaves the GPU idle with its cache as planned.
  void prepare();

  /// The time of this many iterations back to back, or nothing if the gate timed out.
  std::optional<Ns> time(int iterations);

  /// Halves the iterations behind one gate until they fit the launch queue. False if one does not.
  bool fit_gate();

  /// How many iterations run without the host stepping in between.
  int unbroken_iterations() const { return per_gate_; }
  void limit_unbroken_iterations(int most) { per_gate_ = std::min(per_gate_, most); }

 private:
  struct Step {
    int task;
    int step;
    cudaStream_t stream;
  };

  void enqueue(int iterations);
  std::optional<Ns> time_gated(int iterations);

  Rig* rig_;
  Workload* workload_;
  Launch launch_;
  Cache cache_;
  int streams_used_ = 1;
  int per_gate_;
  Ns enqueue_ns_ = 0;
  std::vector<Step> steps_;
  OwnedGraphExec graph_;
};

}  // namespace tailwave
