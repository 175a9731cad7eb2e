#pragma once

#include <map>
#include <memory>

#include "tailwave/cuda.hpp"
#include "tailwave/workload.hpp"

namespace tailwave {

/// A workload and its remedies, each made when it is first needed.
class Remedies {
 public:
  explicit Remedies(Workload& workload) : workload_(&workload) {}

  /// Throws DoesNotFit with the reason if the workload or the GPU does not allow it.
  Workload& with(Remedy remedy) {
    if (remedy == Remedy::none) {
      return *workload_;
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
