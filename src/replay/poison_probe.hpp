#pragma once

#include "replay/captured_workload.hpp"
#include "replay/dependence.hpp"
#include "replay/leftovers.hpp"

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
    const auto poisoned = [&] {
      survey_->poison_scratch(of(reader), of(writer));
      return survey_->run_poisoned(of(reader), of(writer));
    };
    const std::optional<Difference> found = effect_of(poisoned, of(reader).between_runs);
    return found && !only_leftovers_differ(*survey_, of(reader), of(writer), *found);
  }

  bool leaks(int reader, int writer) override {
    const auto after_other_input = [&] {
      survey_->run_on_scratch(of(writer), 1);
      return workload_->run_alone(reader);
    };
    return effect_of(after_other_input, of(reader).between_runs).has_value();
  }

 private:
  Footprint& of(int task) { return survey_->footprints()[task]; }

  Survey* survey_;
  CapturedWorkload* workload_;
};

}  // namespace tailwave
