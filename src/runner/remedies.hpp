#pragma once

#include <map>
#include <memory>

#include "runner/ordered_workload.hpp"
#include "tailwave/cuda.hpp"

namespace tailwave {

/// A workload and its remedies, each made when it is first needed.
class Remedies {
 public:
  explicit Remedies(Workload& workload) : workload_(&workload) {}

  /// Throws DoesNotFit with the reason if the workload or the GPU does not allow it.
  Workload& with(const Schedule& schedule) {
    const Remedy remedy = schedule.remedy;
    if (remedy == Remedy::none) {
      auto* const ordered = dynamic_cast<OrderedWorkload*>(workload_);
      return ordered != nullptr ? ordered->for_schedule(schedule) : *workload_;
    }
    std::unique_ptr<Workload>& made = made_[remedy];
    if (!made) {
      made = workload_->remedy(remedy);
      check(cudaDeviceSynchronize());
    }
    if (!made) {
      throw DoesNotFit("the workload does not offer this remedy");
    }
    return *made;
  }

 private:
  Workload* workload_;
  std::map<Remedy, std::unique_ptr<Workload>> made_;
};

}  // namespace tailwave
