#pragma once

#include <map>
#include <memory>
#include <vector>

#include "capture/program_times.hpp"
#include "replay/order_check.hpp"
#include "runner/ordered_workload.hpp"

namespace tailwave {

/// The captured operations as an ordinary workload, with a task for each lane.
class CapturedWorkload final : public OrderedWorkload {
 public:
  struct Options {
    HostPace pace;
    Ns own_work_ns = 0;
    bool keep_barriers = true;
    Placement* placement = nullptr;  ///< Null: the hotspot's renamed one.
    std::optional<Timetable> timetable;
  };

  CapturedWorkload(const Capture& capture, CheckedHotspot& hotspot, Options options);

  int steps(int task) const override { return static_cast<int>(nodes_[task].size()); }
  void enqueue(int task, int step, cudaStream_t stream) override {
    placement_->enqueue(nodes_[task][step], stream);
  }
  void reset(cudaStream_t stream) override;
  void spoil(cudaStream_t stream) override;
  Verification verify(cudaStream_t stream) override;
  std::string obstacle(Launch launch) const override;
  std::int64_t scratch_bytes(int task) const override;
  HostPace host_pace() const override { return options_.pace; }

  const Precedence& precedence() const override { return precedence_; }
  Ns own_work_ns() const override { return options_.own_work_ns; }
  const Timetable* timetable() const override {
    return options_.timetable ? &*options_.timetable : nullptr;
  }
  Workload& for_schedule(const Schedule& schedule) override;

  /// From now on, for_schedule() gives this schedule the timetable on that placement.
  void assign(const Schedule& schedule, Timetable timetable, Placement& placement);

  bool has_barriers() const {
    return precedence_.entries.front().segment != precedence_.entries.back().segment;
  }

 private:
  const Capture* capture_;
  CheckedHotspot* hotspot_;
  Options options_;
  Placement* placement_;
  std::vector<std::vector<int>> nodes_;  ///< Of each lane, without the waits.
  Precedence precedence_;
  std::map<Schedule, std::unique_ptr<CapturedWorkload>> variants_;
};

}  // namespace tailwave
