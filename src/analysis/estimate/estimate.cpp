#include "analysis/estimate/estimate.hpp"

#include <algorithm>
#include <array>

#include "analysis/estimate/gpu_simulator.hpp"
#include "analysis/timeline/kernels.hpp"
#include "trace/kernel_name.hpp"

namespace tailwave {
namespace {

// docs/accuracy.md says how these were set, and gives the errors.
constexpr Assumptions likely{.saturating_threads = 0.38,
                             .saturating_registers = 95,
                             .ramp_ns = 1550,
                             .hidden_tail_ns = 19'000,
                             .hidden_tail_share = 0.45};
constexpr Assumptions saturating{
    .saturating_threads = 0.16, .saturating_registers = 50, .ramp_ns = 1000, .hidden_tail_ns = 0};
constexpr Assumptions latency_bound{.saturating_threads = 4,
                                    .saturating_registers = 140,
                                    .ramp_ns = 2200,
                                    .hidden_tail_ns = 30'000,
                                    .hidden_tail_share = 0.6,
                                    .drain_waves = 0.5};
/// For what the model leaves out: caches, clocks, and the order in which blocks end.
constexpr double margin = 1.10;

struct Coverage {
  double all_ns = 0;
  double unknown_ns = 0;
};

SimulatedOp step_of(const Trace& trace, const Device& device, const Op& op, bool after_memset,
                    Coverage& coverage) {
  SimulatedOp step{.ns = static_cast<double>(op.end - op.start)};
  coverage.all_ns += step.ns;
  if (op.kind == OpKind::upload || op.kind == OpKind::download) {
    step.engine =
        op.kind == OpKind::upload ? SimulatedOp::Engine::upload : SimulatedOp::Engine::download;
    step.waves = 1;
    return step;
  }
  const auto known =
      op.shape == no_index ? std::nullopt : occupancy(trace.shapes[op.shape], device);
  if (!known) {
    coverage.unknown_ns += op.kind == OpKind::kernel || op.kind == OpKind::graph ? step.ns : 0;
    return step;
  }
  const Shape& shape = trace.shapes[op.shape];
  if (is_collective(trace.names[shape.name])) {
    return step;
  }
  step.waves = known->waves;
  step.blocks_per_sm = known->blocks_per_sm;
  step.thread_share =
      static_cast<double>(known->blocks_per_sm) * shape.block / device.limits->threads_per_sm;
  step.registers = shape.registers;
  // Its grid is sized to the GPU and not to the work, and the memset clears its tile counter.
  step.self_scheduled =
      after_memset && known->blocks_per_sm == 1 && shape.grid == known->wave_blocks;
  return step;
}

std::vector<std::vector<SimulatedOp>> steps_of(const Trace& trace,
                                               const std::vector<TaskOps>& tasks,
                                               Coverage& coverage) {
  std::vector<std::vector<SimulatedOp>> all;
  for (const TaskOps& task : tasks) {
    const Device device = device_of(trace, task.front());
    std::vector<SimulatedOp>& steps = all.emplace_back();
    for (std::size_t i = 0; i < task.size(); ++i) {
      steps.push_back(
          step_of(trace, device, task[i], i > 0 && task[i - 1].kind == OpKind::memset, coverage));
    }
  }
  return all;
}

}  // namespace

std::optional<Estimate> estimate_speedup(const Trace& trace,
                                         std::span<const std::vector<TaskOps>> groups,
                                         int streams) {
  constexpr std::array cases = {likely, saturating, latency_bound};
  Coverage coverage;
  double serial_ns = 0;
  std::array<double, cases.size()> parallel_ns{};
  std::size_t most_tasks = 0;
  for (const std::vector<TaskOps>& group : groups) {
    const auto tasks = steps_of(trace, group, coverage);
    most_tasks = std::max(most_tasks, tasks.size());
    serial_ns += serial_graph_ns(tasks);
    for (std::size_t c = 0; c < cases.size(); ++c) {
      parallel_ns.at(c) += parallel_graph_ns(tasks, streams, cases.at(c));
    }
  }
  if (groups.empty() || 5 * coverage.unknown_ns > coverage.all_ns) {
    return std::nullopt;
  }
  const auto [shortest, longest] = std::ranges::minmax(parallel_ns);
  const auto ceiling = static_cast<double>(std::min<std::size_t>(most_tasks, streams));
  return Estimate{.speedup = serial_ns / parallel_ns[0],
                  .low = serial_ns / longest / margin,
                  .high = std::min(ceiling, serial_ns / shortest * margin)};
}

}  // namespace tailwave
