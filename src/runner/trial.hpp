#pragma once

#include <optional>
#include <vector>

#include "runner/gpu_resources.hpp"
#include "schedule/step_order.hpp"
#include "tailwave/result.hpp"
#include "tailwave/workload.hpp"

namespace tailwave {

/// A workload on one schedule, ready to be run again and again.
class Trial {
 public:
  /// The experiment's task lengths decide which stream each task gets. For a schedule with a
  /// remedy, `workload` is what Workload::remedy() made.
  Trial(GpuResources& gpu, Workload& workload, const Experiment& experiment,
        const Schedule& schedule);

  /// Builds the graph and returns how long that took. Throws if the work cannot be captured.
  Ns build_graph();

  /// Runs the work once without a gate, which loads its kernels and shows the host's pace.
  void warm_up();

  /// A short sample is shaped by whatever ran before it. This makes that its own schedule.
  void prime();

  /// Untimed: restores the inputs, and leaves the GPU idle with its cache as planned.
  void prepare();

  /// The time of this many iterations back to back, or nothing if the gate timed out.
  std::optional<Ns> time(int iterations);

  /// Halves the iterations behind one gate until they fit the launch queue. False if one does not.
  bool fit_gate();

  /// How many iterations run without the host stepping in between.
  int unbroken_iterations() const { return per_gate_; }
  void limit_unbroken_iterations(int most) { per_gate_ = std::min(per_gate_, most); }

  const std::vector<int>& stream_of_task() const { return stream_of_task_; }

 private:
  struct Step {
    int task;
    int step;
    cudaStream_t stream;
    std::vector<cudaEvent_t> waits_for;
    cudaEvent_t done = nullptr;  ///< If another stream waits for it.
    Ns host_ns = 0;              ///< What the program would take for it.
    Ns call_ns = 0;              ///< What it took here last time.
  };

  /// The steps between two waits of the host.
  struct Segment {
    std::vector<Step> steps;
    int streams = 1;
    OwnedGraphExec graph;
  };

  void set_steps(const std::vector<PlacedStep>& placed);
  void set_pace(const HostPace& pace);
  void enqueue(int iterations);
  void enqueue(Segment& segment);
  void enqueue(const Step& step);
  std::optional<Ns> time_gated(int iterations);

  GpuResources* gpu_;
  Streams* streams_;
  Workload* workload_;
  Launch launch_;
  Cache cache_;
  std::size_t step_count_ = 0;
  Ns own_work_ns_ = 0;
  int per_gate_;
  Ns enqueue_ns_ = 0;
  bool short_;
  bool paced_ = false;
  std::vector<int> stream_of_task_;
  std::vector<Segment> segments_;
  std::vector<OwnedEvent> events_;
};

}  // namespace tailwave
