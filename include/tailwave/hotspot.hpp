#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "tailwave/plan.hpp"
#include "tailwave/step_plan.hpp"
#include "tailwave/trace.hpp"

namespace tailwave {

struct CapturedTask {
  std::string name;
  int kernels = 0;
  int copies = 0;        ///< And memsets.
  int before_range = 0;  ///< Of both, those that were queued between it and the task before.
  Ns host_ns = 0;        ///< What the program takes to queue it.
  std::int64_t cloned_bytes = 0;  ///< Of the buffers that it gets copies of.

  bool operator==(const CapturedTask&) const = default;
};

enum class Independence : std::uint8_t { unchecked, independent, dependent };
template <>
inline constexpr auto enum_names<Independence> = spellings("unchecked", "independent", "dependent");

/// Why two operations must keep their order, from the most telling reason to the least.
enum class Hazard : std::uint8_t {
  read_after_write,
  atomics,
  write_after_write,
  write_after_read,
  unobserved
};
template <>
inline constexpr auto enum_names<Hazard> =
    spellings("read-after-write", "atomics", "write-after-write", "write-after-read", "unobserved");

/// One of the program's operations.
struct Site {
  int task = 0;  ///< From 1. 0 is work between two tasks.
  std::string name;
  std::string source;  ///< File and line, where they are known.

  bool operator==(const Site&) const = default;
};

struct BufferPart {
  std::string variable;  ///< Its name, if it is one.
  std::int64_t address = 0;
  std::int64_t bytes = 0;

  bool operator==(const BufferPart&) const = default;
};

struct Dependence {
  Hazard hazard = Hazard::read_after_write;
  Site earlier;
  Site later;
  BufferPart buffer;
  std::optional<Site> origin;  ///< The task's operation that `earlier` follows, if it is in none.

  bool operator==(const Dependence&) const = default;
};

/// A buffer that tasks on different streams cannot share.
struct NeededCopy {
  Site site;
  BufferPart buffer;
  bool input = false;  ///< Another task overwrites it while it is still to be read.

  bool operator==(const NeededCopy&) const = default;
};

/// The host's waits at one place in the source.
struct HostWait {
  Site site;
  int count = 0;
  bool kept = false;  ///< Work before it touched memory that the host can see.

  bool operator==(const HostWait&) const = default;
};

/// Why tasks in which no dependence was seen are still not called independent.
enum class Blindness : std::uint8_t { no_sanitizer, unobserved, other_result, order_matters };
template <>
inline constexpr auto enum_names<Blindness> =
    spellings("no-sanitizer", "unobserved", "other-result", "order-matters");

struct BlindSpot {
  Blindness kind = Blindness::unobserved;
  Site site;
  std::string detail;

  bool operator==(const BlindSpot&) const = default;
};

/// What the observed reads and writes say of the tasks.
struct HotspotFindings {
  std::vector<Dependence> dependences;  ///< At most one for each task.
  std::vector<NeededCopy> copies;       ///< Largest first.
  std::vector<HostWait> waits;
  std::vector<Site> varying;  ///< Kernels whose output differs between serial runs.
  std::optional<BlindSpot> blind_spot;
  bool commuting_atomics = false;  ///< Tasks share atomics, and their order did not show.
  bool multiplied = false;         ///< The tasks are copies of one instance.
  bool uses_streams = false;       ///< The program has them on several streams already.
  bool uses_graphs = false;
  bool python = false;
  Ns own_work_ns = 0;       ///< The host's time that is not spent on queueing. Graph rows keep it.
  Ns without_waits_ns = 0;  ///< The fastest graph with the kept waits dropped too, or 0.
  /// A call into a library that refuses to be captured into a graph.
  std::optional<Site> uncapturable;

  bool operator==(const HotspotFindings&) const = default;
};

/// What a replay knows about the program that its tasks were captured from.
struct Hotspot {
  std::vector<CapturedTask> tasks;
  Ns kernel_ns = 0;  ///< The program's own, over as many tasks as were replayed. 0 when unknown.
  Independence independence = Independence::unchecked;
  std::optional<HotspotFindings> findings;
  std::optional<StepPlan> step;         ///< Of `plan`, whose one task is the whole step.
  std::string dependence;               ///< In a run without `findings`: which tasks, in words.
  std::string varying_shapes;           ///< A sentence, if launch shapes differ between instances.
  std::vector<std::string> conditions;  ///< Likewise: what else a rewrite has to change.
  std::vector<std::string> notes;

  bool operator==(const Hotspot&) const = default;
};

}  // namespace tailwave
