#include "analysis/estimate/gpu_simulator.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

namespace tailwave {
namespace {

// What a graph adds to its kernels' times, on an H100.
constexpr double serial_start_ns = 2500;
constexpr double serial_node_ns = 300;
constexpr double parallel_start_ns = 4900;
constexpr double parallel_node_ns = 1100;

/// How sharply throughput levels off at a limit: the power of a norm over the limits.
constexpr double knee = 1.4;
constexpr double register_power = 7;
constexpr double slots_in_hidden_tail = 0.1;
constexpr double tiny = 1e-9;

/// A part of a step in which it wants a fixed share of the block slots. With none, it only waits.
struct Phase {
  const SimulatedOp* step;
  double slots;
  double work_ns;  ///< Its time with those slots, and nothing else to slow its blocks.
};

/// How much longer a block takes than on an empty GPU, given the share of its SM's slots and of
/// the GPU's threads that are in use.
double slowdown(const SimulatedOp& step, double sm_share, double threads,
                const Assumptions& assumed) {
  if (step.engine != SimulatedOp::Engine::sms) {
    return 1;
  }
  const double arithmetic =
      sm_share * std::pow(step.registers / assumed.saturating_registers, register_power);
  const double memory = threads / assumed.saturating_threads;
  return std::pow(1 + std::pow(arithmetic, knee) + std::pow(memory, knee), 1 / knee);
}

/// Blocks are dealt evenly to the SMs, and a kernel on its own ends with the fullest SM.
double fullest_sm(const SimulatedOp& step, double slots) {
  return std::ceil((slots * step.blocks_per_sm) - tiny) / step.blocks_per_sm;
}

/// Divides the step's measured time into phases that take exactly that time when it runs alone.
void add_phases(const SimulatedOp& step, const Assumptions& assumed, std::vector<Phase>& phases) {
  const auto alone = [&](double slots) {
    return slowdown(step, fullest_sm(step, slots), slots * step.thread_share, assumed);
  };
  // A block that needs a whole SM cannot start while another kernel's last blocks drain from it.
  const double ramp = std::min(step.ns, assumed.ramp_ns * (1 - (1.0 / step.blocks_per_sm)));
  const double drain = step.waves > 2 ? assumed.drain_waves * (step.ns - ramp) / step.waves : 0;
  const double body = step.ns - ramp - drain;
  phases.push_back({&step, 0, parallel_node_ns + ramp + drain});
  if (step.self_scheduled) {
    const double tail = std::min(assumed.hidden_tail_share * body, assumed.hidden_tail_ns);
    phases.push_back({&step, 1, (body - tail) / alone(1)});
    phases.push_back({&step, slots_in_hidden_tail, tail / alone(slots_in_hidden_tail)});
    return;
  }
  const double full_waves = std::max(0.0, std::ceil(step.waves - tiny) - 1);
  const double last_wave = step.waves - full_waves;
  const double wave_ns = body / ((full_waves * alone(1)) + alone(last_wave));
  if (full_waves > 0) {
    phases.push_back({&step, 1, full_waves * wave_ns});
  }
  phases.push_back({&step, last_wave, wave_ns});
}

struct Branch {
  std::vector<Phase> phases;
  double length_ns = 0;
  std::size_t at = 0;
  double slots = 0;  ///< Granted.
  double rate = 0;
};

/// The scheduler gives free slots to the kernel that has waited longest; `branches` are in that
/// order. Returns the time until the first of them ends its phase.
double share_out(std::vector<Branch>& branches, const Assumptions& assumed) {
  std::array<double, 3> free = {1, 1, 1};  // By engine.
  double threads = 0;
  for (Branch& branch : branches) {
    const Phase& phase = branch.phases[branch.at];
    double& left = free.at(static_cast<std::size_t>(phase.step->engine));
    branch.slots = std::min(phase.slots, left);
    left -= branch.slots;
    threads += phase.step->engine == SimulatedOp::Engine::sms
                   ? branch.slots * phase.step->thread_share
                   : 0;
  }
  const double used = 1 - free[0];
  double next_ns = std::numeric_limits<double>::max();
  for (Branch& branch : branches) {
    const Phase& phase = branch.phases[branch.at];
    const SimulatedOp& step = *phase.step;
    branch.rate = phase.slots == 0 ? 1 : 0;
    if (branch.slots > 0) {
      const double sm_share = branch.slots > used - tiny ? fullest_sm(step, used)
                                                         : std::max(used, 1.0 / step.blocks_per_sm);
      branch.rate = branch.slots / phase.slots / slowdown(step, sm_share, threads, assumed);
    }
    next_ns = branch.rate > 0 ? std::min(next_ns, phase.work_ns / branch.rate) : next_ns;
  }
  return next_ns;
}

double length_ns(const std::vector<SimulatedOp>& task) {
  double total = 0;
  for (const SimulatedOp& step : task) {
    total += step.ns + serial_node_ns;
  }
  return total;
}

std::vector<Branch> deal_out(std::span<const std::vector<SimulatedOp>> tasks, int streams,
                             const Assumptions& assumed) {
  std::vector<std::pair<double, const std::vector<SimulatedOp>*>> by_length;
  for (const std::vector<SimulatedOp>& task : tasks) {
    by_length.emplace_back(-length_ns(task), &task);
  }
  std::ranges::sort(by_length);
  std::vector<Branch> branches(streams);
  for (const auto& [negated, task] : by_length) {
    Branch& branch = *std::ranges::min_element(branches, {}, &Branch::length_ns);
    branch.length_ns -= negated;
    for (const SimulatedOp& step : *task) {
      add_phases(step, assumed, branch.phases);
    }
  }
  return branches;
}

}  // namespace

double serial_graph_ns(std::span<const std::vector<SimulatedOp>> tasks) {
  double total = serial_start_ns;
  for (const std::vector<SimulatedOp>& task : tasks) {
    total += length_ns(task);
  }
  return total;
}

double parallel_graph_ns(std::span<const std::vector<SimulatedOp>> tasks, int streams,
                         const Assumptions& assumed) {
  std::vector<Branch> branches = deal_out(tasks, streams, assumed);
  const auto done = [](const Branch& branch) { return branch.at == branch.phases.size(); };
  double now = parallel_start_ns;
  for (std::erase_if(branches, done); !branches.empty(); std::erase_if(branches, done)) {
    const double step_ns = share_out(branches, assumed);
    now += step_ns;
    auto arrivals = branches.end();
    for (auto branch = branches.end(); branch != branches.begin();) {
      --branch;
      Phase& phase = branch->phases[branch->at];
      const bool ends =
          phase.work_ns <= tiny || phase.work_ns <= step_ns * branch->rate * (1 + tiny);
      phase.work_ns -= step_ns * branch->rate;
      branch->at += ends ? 1 : 0;
      if (ends && phase.slots == 0) {
        // Its next kernel has arrived, and joins the end of the line.
        std::rotate(branch, branch + 1, arrivals--);
      }
    }
  }
  return now;
}

}  // namespace tailwave
