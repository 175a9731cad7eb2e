#include "replay/survey.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <set>

#include "base/clock.hpp"

namespace tailwave {
namespace {

/// Each perturbs half of the bytes, so a written byte that is not zero escapes one time in 256.
constexpr std::uint32_t seeds = 8;

std::vector<Extent> allocations_of(const std::vector<Task>& tasks) {
  std::vector<Extent> all;
  for (const Task& task : tasks) {
    all.insert(all.end(), task.allocations.begin(), task.allocations.end());
  }
  return all;
}

/// Nothing if the offset lies in none of the mirror's `slots`.
std::optional<std::uint32_t> word_at(const Mirror& mirror, const Slots& slots, Address offset) {
  if (!std::ranges::binary_search(slots, static_cast<int>(offset / page_bytes))) {
    return std::nullopt;
  }
  std::uint32_t word = 0;
  check(TAILWAVE_DRIVER(cuMemcpyDtoH)(&word, mirror.base() + (offset / 4 * 4), sizeof word));
  return word;
}

}  // namespace

Survey::Survey(Capture& capture, cudaStream_t stream)
    : stream_(stream),
      map_(allocations_of(capture.tasks)),
      all_(map_.slots_of(allocations_of(capture.tasks)), stream),
      state_(PageTable(map_.size()).with_fresh(all_.slots())),
      scratch_(state_.with_fresh(all_.slots()), all_.slots()) {
  const Mirror initial(state_, all_.slots());
  all_.zero(initial.base());
  load(initial.base(), capture.memory.take_initial());
  const StoredPointers stored(all_, initial.base(), stream);
  for (const Task& task : capture.tasks) {
    add(task, stored);
  }
  prove(capture.memory.take_final());
}

void Survey::load(Address mirror, const std::vector<Snapshot>& snapshots) const {
  for (const Snapshot& snapshot : snapshots) {
    check(TAILWAVE_DRIVER(cuMemcpyDtoDAsync)(mirror + map_.offset_of(snapshot.extent.begin),
                                             snapshot.address(), snapshot.extent.bytes(), stream_));
  }
  check(cudaStreamSynchronize(stream_));
}

void Survey::run_on_scratch(Footprint& footprint, std::uint32_t seed) const {
  footprint.reach.copy(scratch(), footprint.before->base(), seed);
  footprint.on_scratch.enqueue_all(stream_);
}

Difference Survey::compare(const Footprint& footprint, Address mirror) const {
  return footprint.written.compare(mirror, footprint.after->base(), scratch_.extent());
}

// Atomics can keep one order in all of a task's serial runs and take another on streams, so where
// one task varies, every task may round.
Verification Survey::verify(const Footprint& footprint, Address mirror) const {
  Difference allowed = footprint.between_runs;
  if (std::ranges::any_of(footprints_,
                          [](const Footprint& each) { return each.between_runs.differing > 0; })) {
    allowed.widen({.differing = 1});
  }
  return judge_output(compare(footprint, mirror), allowed);
}

void Survey::poison_scratch(const Footprint& reader, const Footprint& writer) const {
  reader.reach.copy(scratch(), reader.before->base());
  Pages(set_intersection(reader.reach.slots(), writer.written.slots()), stream_)
      .invert_masked(scratch(), writer.mask->base());
}

Difference Survey::run_poisoned(Footprint& reader, const Footprint& writer) const {
  reader.on_scratch.enqueue_all(stream_);
  const Slots& written = reader.written.slots();
  const Address expected = reader.after->base();
  Difference found = Pages(set_intersection(written, writer.written.slots()), stream_)
                         .compare(scratch(), expected, scratch_.extent(), writer.mask->base(),
                                  reader.before->base());
  found += Pages(set_difference(written, writer.written.slots()), stream_)
               .compare(scratch(), expected, scratch_.extent());
  return found;
}

std::vector<Address> Survey::targets_of(const Footprint& footprint) const {
  std::set<Address> targets;
  for (const Operation& operation : footprint.task->operations) {
    for (const int index : operation.pointers) {
      targets.insert(map_.offset_of(operation.words[index]));
    }
  }
  return {targets.begin(), targets.end()};
}

bool Survey::raises_counter(const Footprint& footprint) const {
  constexpr Address widest_counter = 8;
  constexpr Address counters_cleared_at_once = 128;
  std::vector<Address> cleared;
  for (const Operation& operation : footprint.task->operations) {
    if (operation.kind == OpKind::memset && !operation.pointers.empty()) {
      cleared.push_back(map_.offset_of(operation.words[0]));
    }
  }
  const Slots& written = footprint.written.slots();
  return std::ranges::any_of(targets_of(footprint), [&](Address target) {
    const auto clears_it = [&](Address from) { return target - from < counters_cleared_at_once; };
    return word_at(*footprint.before, written, target) == 0U &&
           word_at(*footprint.after, written, target) != 0U &&
           word_at(*footprint.mask, written, target + widest_counter).value_or(0) == 0 &&
           std::ranges::none_of(cleared, clears_it);
  });
}

void Survey::add(const Task& task, const StoredPointers& stored) {
  const Slots reach = map_.slots_of(task.allocations);
  Footprint& footprint =
      footprints_.emplace_back(Footprint{.task = &task,
                                         .on_scratch = {task, map_, scratch()},
                                         .reach = {reach, stream_},
                                         .written = {{}, stream_},
                                         .table = state_,
                                         .before = std::make_unique<Mirror>(state_, reach)});
  try {
    footprint.reach.copy(scratch(), footprint.before->base());
    stored.break_all(footprint.reach, scratch());
    footprint.on_scratch.enqueue_all(stream_);
    check(cudaStreamSynchronize(stream_));
  } catch (const RunError& error) {
    if (!task.foreign.empty()) {
      throw foreign_memory(task.foreign);
    }
    throw pointers_in_memory(fmt::format("task {} fails on a copy of its memory, with {}",
                                         footprints_.size(), error.what()));
  }
  try {
    footprint.written = {find_written(footprint), stream_};
  } catch (const DoesNotFit&) {
    throw;
  } catch (const RunError& error) {
    throw Refusal(
        fmt::format(
            "task {} fails on the slightly changed input that shows what it writes, with {}",
            footprints_.size(), error.what()),
        narrow_it);
  }
  record_output(footprint);
}

Slots Survey::find_written(Footprint& footprint) const {
  Slots written = zero_targets(footprint);
  for (std::uint32_t seed = 0; seed <= seeds; ++seed) {
    run_on_scratch(footprint, seed);
    written =
        set_union(written, footprint.reach.changed(scratch(), footprint.before->base(), seed));
  }
  return written;
}

/// Locks and counters that a kernel leaves at zero show in no comparison, yet must not be shared.
Slots Survey::zero_targets(const Footprint& footprint) const {
  constexpr int most_pages = 16;
  const Slots& reach = footprint.reach.slots();
  const Slots filled = footprint.reach.changed(footprint.before->base(), 0, 0);
  std::set<int> found;
  for (const Address target : targets_of(footprint)) {
    const auto first = static_cast<int>(target / page_bytes);
    std::uint32_t word = word_at(*footprint.before, reach, target).value_or(1);
    for (int slot = first;
         word == 0 && slot < first + most_pages && std::ranges::binary_search(reach, slot);
         ++slot) {
      found.insert(slot);
      word = slot > first && std::ranges::binary_search(filled, slot) ? 1 : 0;
    }
  }
  return {found.begin(), found.end()};
}

void Survey::record_output(Footprint& footprint) {
  const Pages& written = footprint.written;
  state_ = state_.with_fresh(written.slots());
  footprint.after = std::make_unique<Mirror>(state_, written.slots());
  footprint.mask = std::make_unique<Mirror>(state_.with_fresh(written.slots()), written.slots());
  written.zero(footprint.mask->base());
  for (std::uint32_t seed = seeds + 1; seed-- > 0;) {
    run_on_scratch(footprint, seed);
    written.mark_changes(footprint.mask->base(), scratch(), footprint.before->base(), seed);
  }
  written.copy(footprint.after->base(), scratch());

  // Atomics can come in the same order twice by luck, so short tasks get more chances to differ.
  const Ns enough = now_ns() + 20'000'000;
  for (int run = 0; run < 2 || (run < 16 && now_ns() < enough); ++run) {
    run_on_scratch(footprint);
    footprint.between_runs.widen(compare(footprint, scratch()));
  }
}

void Survey::prove(const std::vector<Snapshot>& results) {
  const Mirror replayed(state_, all_.slots());
  all_.copy(scratch(), replayed.base());
  load(scratch(), results);
  Difference between_runs;
  for (const Footprint& footprint : footprints_) {
    between_runs += footprint.between_runs;
  }
  const Difference found = all_.compare(scratch(), replayed.base(), scratch_.extent());
  if (judge_output(found, between_runs) == Verification::wrong) {
    throw Refusal(
        fmt::format(
            "replayed serially, its output differs from the program's in {} words. It keeps state "
            "that its arguments do not lead to, such as a __device__ variable, or another process "
            "writes its memory",
            found.differing),
        narrow_it);
  }
}

}  // namespace tailwave
