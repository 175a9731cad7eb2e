#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace tailwave {

/// One operation of a task, as the block scheduler and the SMs see it.
struct SimulatedOp {
  enum class Engine : std::uint8_t { sms, upload, download };

  double ns = 0;  ///< Its time when it runs alone.
  Engine engine = Engine::sms;
  // The defaults stand for work that fills the GPU, such as a device copy.
  double waves = 20;
  int blocks_per_sm = 8;
  double thread_share = 1;  ///< Of the GPU's thread slots, in a full wave.
  int registers = 32;
  /// One block an SM, each taking tiles from a counter: its tail is not in its geometry.
  bool self_scheduled = false;
};

/// What a trace cannot tell about a kernel: how soon it saturates the GPU.
struct Assumptions {
  /// Memory is saturated from about this share of the GPU's threads in flight.
  double saturating_threads = 0;
  /// With this many registers a thread, a kernel saturates an SM's arithmetic at full occupancy.
  /// With more it has more independent work a thread, and needs fewer blocks to do so.
  double saturating_registers = 0;
  double ramp_ns = 0;            ///< The part of a kernel's time that is starting and draining.
  double hidden_tail_ns = 0;     ///< Of a self-scheduled kernel,
  double hidden_tail_share = 0;  ///< up to this share of its time.
  /// Over several waves, blocks can fall out of step. The GPU then drains for this many waves'
  /// time, however full the last one is.
  double drain_waves = 0;
};

/// The time of a graph that holds the tasks one after another.
double serial_graph_ns(std::span<const std::vector<SimulatedOp>> tasks);

/// The time of a graph that deals the tasks out to `streams` branches, longest first.
double parallel_graph_ns(std::span<const std::vector<SimulatedOp>> tasks, int streams,
                         const Assumptions& assumed);

}  // namespace tailwave
