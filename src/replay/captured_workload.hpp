#pragma once

#include <deque>
#include <vector>

#include "replay/survey.hpp"
#include "tailwave/workload.hpp"

namespace tailwave {

/// The captured tasks as an ordinary workload. Each has its own clone of the pages that it writes,
/// and shares the rest. With more tasks than were captured, the captured ones repeat.
class CapturedWorkload final : public Workload {
 public:
  /// `pace` has one entry for each captured task.
  CapturedWorkload(Survey& survey, int tasks, HostPace pace);

  int steps(int task) const override { return clones_[task].operations.steps(); }
  void enqueue(int task, int step, cudaStream_t stream) override {
    clones_[task].operations.enqueue(step, stream);
  }
  /// Both work on the survey's stream, which is the runner's origin.
  void reset(cudaStream_t stream) override;
  void spoil(cudaStream_t stream) override;
  Verification verify(cudaStream_t stream) override;
  std::int64_t scratch_bytes(int task) const override { return clones_[task].contested_bytes; }
  HostPace host_pace() const override { return pace_; }

  /// Runs one task on its clone, from its own input, and compares its output.
  Difference run_alone(int task);

 private:
  struct Clone {
    Clone(const Footprint& print, const PageMap& map);

    const Footprint* footprint;
    Mirror mirror;
    BoundTask operations;
    /// It reads what it overwrites. Other tasks are not restored, which would cool their cache.
    bool restored = false;
    std::int64_t contested_bytes = 0;  ///< The most that it and any one other task both write.
  };

  static void restore(const Clone& clone);
  static void spoil(const Clone& clone);
  void find_contested_bytes();

  Survey* survey_;
  HostPace pace_;
  std::deque<Clone> clones_;
};

}  // namespace tailwave
