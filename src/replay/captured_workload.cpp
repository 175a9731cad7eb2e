#include "replay/captured_workload.hpp"

#include <algorithm>

namespace tailwave {

CapturedWorkload::Clone::Clone(const Footprint& print, const PageMap& map)
    : footprint(&print),
      mirror(print.table.with_fresh(print.written.slots()), print.reach.slots()),
      operations(*print.task, map, mirror.base()) {}

CapturedWorkload::CapturedWorkload(Survey& survey, int tasks, HostPace pace)
    : survey_(&survey), pace_(std::move(pace)) {
  const std::size_t captured = survey.footprints().size();
  for (int task = 0; task < tasks; ++task) {
    Clone& clone = clones_.emplace_back(survey.footprints()[task % captured], survey.map());
    const Footprint& footprint = *clone.footprint;
    footprint.written.copy(clone.mirror.base(), footprint.before->base());
    clone.restored = survey.raises_counter(footprint) ||
                     judge_output(run_alone(task), footprint.between_runs) == Verification::wrong;
    footprint.written.copy(clone.mirror.base(), footprint.before->base());
    pace_.task_ns.resize(tasks, pace_.task_ns.at(task % captured));
  }
  find_contested_bytes();
}

void CapturedWorkload::find_contested_bytes() {
  const std::size_t distinct = std::min(clones_.size(), 2 * survey_->footprints().size());
  for (std::size_t i = 0; i < distinct; ++i) {
    for (std::size_t j = 0; j < i; ++j) {
      const Footprint& a = *clones_[i].footprint;
      const Footprint& b = *clones_[j].footprint;
      const std::int64_t bytes =
          Pages(set_intersection(a.written.slots(), b.written.slots()), survey_->stream())
              .overlap(a.mask->base(), b.mask->base());
      for (Clone* clone : {&clones_[i], &clones_[j]}) {
        clone->contested_bytes = std::max(clone->contested_bytes, bytes);
      }
    }
  }
  for (std::size_t i = distinct; i < clones_.size(); ++i) {
    clones_[i].contested_bytes = clones_[i % distinct].contested_bytes;
  }
}

void CapturedWorkload::restore(const Clone& clone) {
  if (const Footprint& footprint = *clone.footprint; clone.restored) {
    footprint.written.copy_masked(clone.mirror.base(), footprint.before->base(),
                                  footprint.mask->base());
  }
}

void CapturedWorkload::spoil(const Clone& clone) {
  const Footprint& footprint = *clone.footprint;
  footprint.written.copy_masked(clone.mirror.base(), footprint.after->base(),
                                footprint.mask->base(), 1);
}

void CapturedWorkload::reset(cudaStream_t /*stream*/) { std::ranges::for_each(clones_, restore); }

void CapturedWorkload::spoil(cudaStream_t /*stream*/) {
  for (const Clone& clone : clones_) {
    spoil(clone);
  }
}

Verification CapturedWorkload::verify(cudaStream_t /*stream*/) {
  Verification worst = Verification::equal;
  for (const Clone& clone : clones_) {
    worst = std::max(worst, survey_->verify(*clone.footprint, clone.mirror.base()));
  }
  return worst;
}

Difference CapturedWorkload::run_alone(int task) {
  Clone& clone = clones_[task];
  spoil(clone);
  restore(clone);
  clone.operations.enqueue_all(survey_->stream());
  return survey_->compare(*clone.footprint, clone.mirror.base());
}

}  // namespace tailwave
