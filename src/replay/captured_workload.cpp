#include "replay/captured_workload.hpp"

#include <algorithm>

namespace tailwave {

CapturedWorkload::CapturedWorkload(const Capture& capture, CheckedHotspot& hotspot, Options options)
    : capture_(&capture),
      hotspot_(&hotspot),
      options_(std::move(options)),
      placement_((options_.renamed ? hotspot.renamed : hotspot.original).get()),
      nodes_(capture.task_names.size()) {
  const DependenceGraph& graph = hotspot.graph;
  std::vector<int> entry_of(graph.lanes.size(), -1);
  for (int node = 0; node < std::ssize(entry_of); ++node) {
    if (capture.operations[node].action != Action::wait) {
      entry_of[node] = static_cast<int>(precedence_.entries.size());
      precedence_.entries.push_back(
          {graph.lanes[node], options_.keep_barriers ? graph.segments[node] : 0});
      nodes_[graph.lanes[node]].push_back(node);
    }
  }
  for (const Edge& edge : graph.edges) {
    if (entry_of[edge.from] >= 0 && entry_of[edge.to] >= 0) {
      precedence_.entries[entry_of[edge.to]].after.push_back(entry_of[edge.from]);
    }
  }
}

Workload& CapturedWorkload::on_one_stream() {
  if (!serial_) {
    Options options = options_;
    options.renamed = false;
    serial_ = std::make_unique<CapturedWorkload>(*capture_, *hotspot_, options);
  }
  return *serial_;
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
  const DependenceGraph& graph = hotspot_->graph;
  std::vector<std::int64_t> copied(nodes_.size());
  for (const Move& move : graph.renaming.moves) {
    copied[graph.lanes[graph.uses[move.use].node]] += static_cast<std::int64_t>(move.extent.size());
  }
  return task == 0 && copied[0] == 0 ? std::ranges::max(copied) : copied[task];
}

}  // namespace tailwave
