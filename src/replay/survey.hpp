#pragma once

#include <deque>
#include <memory>
#include <vector>

#include "replay/bound_task.hpp"
#include "replay/capture.hpp"
#include "replay/mirror.hpp"
#include "replay/pages.hpp"
#include "replay/stored_pointers.hpp"

namespace tailwave {

/// What one task finds in memory and leaves there, when the tasks run in the program's order.
struct Footprint {
  const Task* task;
  BoundTask on_scratch;
  Pages reach;  ///< The pages of the allocations that it is given.
  Pages written;
  PageTable table;                 ///< Of the memory that it finds.
  std::unique_ptr<Mirror> before;  ///< Over `reach`.
  std::unique_ptr<Mirror> after;   ///< Over `written`, like `mask`.
  std::unique_ptr<Mirror> mask;
  Difference between_runs;
};

/// Runs the captured tasks one after another on a copy of the program's memory. That shows what
/// each writes, and proves the capture against the program's own results. Throws Refusal.
///
/// A warmed-up loop rewrites the bytes that are there already, so comparing before and after shows
/// nothing. The tasks are also run on perturbed copies, where such writes stand out.
class Survey {
 public:
  Survey(Capture& capture, cudaStream_t stream);

  const PageMap& map() const { return map_; }
  std::deque<Footprint>& footprints() { return footprints_; }
  cudaStream_t stream() const { return stream_; }

  /// A mirror of all pages, for experiments.
  Address scratch() const { return scratch_.base(); }

  /// Runs the task on the scratch mirror, from its own input, perturbed unless the seed is 0.
  void run_on_scratch(Footprint& footprint, std::uint32_t seed = 0) const;

  /// Of a mirror in which the task has run, against its serial output.
  Difference compare(const Footprint& footprint, Address mirror) const;
  /// The same for a task that may have run beside others.
  Verification verify(const Footprint& footprint, Address mirror) const;

  /// Puts the reader's input into the scratch mirror, with all that the writer writes inverted.
  void poison_scratch(const Footprint& reader, const Footprint& writer) const;
  /// Runs the reader there. Poison that it leaves as it is makes no difference.
  Difference run_poisoned(Footprint& reader, const Footprint& writer) const;

  /// Where in a mirror the task's pointers lead, ascending.
  std::vector<Address> targets_of(const Footprint& footprint) const;

  /// Whether the task finds a lone word at zero and leaves it otherwise. That may deal out its
  /// tiles, and from any other start its blocks could wait for each other for ever.
  bool raises_counter(const Footprint& footprint) const;

 private:
  void add(const Task& task, const StoredPointers& stored);
  Slots find_written(Footprint& footprint) const;
  Slots zero_targets(const Footprint& footprint) const;
  void record_output(Footprint& footprint);
  void prove(const std::vector<Snapshot>& results);
  void load(Address mirror, const std::vector<Snapshot>& snapshots) const;

  cudaStream_t stream_;
  PageMap map_;
  Pages all_;
  PageTable state_;
  Mirror scratch_;
  std::deque<Footprint> footprints_;
};

}  // namespace tailwave
