#pragma once

#include "replay/captured_workload.hpp"
#include "replay/dependence.hpp"

namespace tailwave {

/// The dependence experiments, on the GPU.
class PoisonProbe final : public DependenceProbe {
 public:
  PoisonProbe(Survey& survey, CapturedWorkload& workload)
      : survey_(&survey), workload_(&workload) {}

  bool can_reach(int reader, int writer) override {
    return !set_intersection(of(reader).reach.slots(), of(writer).written.slots()).empty();
  }

  bool poison_shows(int reader, int writer) override {
    return survey_->verify_poisoned(of(reader), of(writer)) == Verification::wrong;
  }

  bool leaks(int reader, int writer) override {
    survey_->run_on_scratch(of(writer), 1);
    return workload_->run_alone(reader) == Verification::wrong;
  }

 private:
  Footprint& of(int task) { return survey_->footprints()[task]; }

  Survey* survey_;
  CapturedWorkload* workload_;
};

}  // namespace tailwave
