#include "replay/captured_workload.hpp"

#include <algorithm>

namespace tailwave {

CapturedWorkload::CapturedWorkload(const Capture& capture, CheckedHotspot& hotspot, Options options)
    : capture_(&capture),
      hotspot_(&hotspot),
      options_(std::move(options)),
      placement_(options_.placement != nullptr ? options_.placement : hotspot.renamed.get()),
      nodes_(capture.task_names.size()),
      precedence_(precedence_of(hotspot.survey, hotspot.graph, options_.keep_barriers)) {
  for (const int node : work_nodes(hotspot.survey)) {
    nodes_[hotspot.graph.lanes[node]].push_back(node);
  }
}

Workload& CapturedWorkload::for_schedule(const Schedule& schedule) {
  std::unique_ptr<CapturedWorkload>& variant = variants_[schedule.serial() ? Schedule() : schedule];
  if (!variant && schedule.serial()) {
    Options options = options_;
    options.placement = hotspot_->original.get();
    variant = std::make_unique<CapturedWorkload>(*capture_, *hotspot_, options);
  }
  return variant ? *variant : *this;
}

void CapturedWorkload::assign(const Schedule& schedule, Timetable timetable, Placement& placement) {
  Options options = options_;
  options.placement = &placement;
  options.timetable = std::move(timetable);
  variants_[schedule] = std::make_unique<CapturedWorkload>(*capture_, *hotspot_, options);
}

void CapturedWorkload::reset(cudaStream_t /*stream*/) {
  placement_->reset();
  check(cudaStreamSynchronize(nullptr));
}

void CapturedWorkload::spoil(cudaStream_t /*stream*/) { placement_->spoil(); }

Verification CapturedWorkload::verify(cudaStream_t /*stream*/) {
  const std::vector<std::uint64_t> results = placement_->results();
  Verification worst = Verification::equal;
  for (std::size_t use = 0; use < results.size(); ++use) {
    if (results[use] != hotspot_->results[use]) {
      worst = std::max(worst, hotspot_->noisy[hotspot_->graph.uses[use].node]
                                  ? Verification::nondeterministic
                                  : Verification::wrong);
    }
  }
  return worst;
}

std::string CapturedWorkload::obstacle(Launch launch) const {
  const bool blocking_download = std::ranges::any_of(capture_->operations, [](const auto& each) {
    return each.action == Action::download && each.transfer->pageable;
  });
  return launch == Launch::gated && (has_barriers() || blocking_download)
             ? "the host waits for the GPU's data, so the work cannot all be queued ahead"
             : "";
}

// The first lane keeps the program's buffers, and they are as large as the copies of them.
std::int64_t CapturedWorkload::scratch_bytes(int task) const {
  const std::vector<std::int64_t> copied = copied_bytes(hotspot_->graph, nodes_.size());
  return task == 0 && copied[0] == 0 ? std::ranges::max(copied) : copied[task];
}

}  // namespace tailwave
