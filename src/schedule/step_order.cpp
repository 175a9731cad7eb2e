#include "schedule/step_order.hpp"

#include <algorithm>
#include <map>
#include <numeric>
#include <utility>

#include "schedule/topological_order.hpp"

namespace tailwave {
namespace {

/// Breadth order takes one step from each stream in turn. A stream still finishes one task before
/// it starts the next, as tasks that share its scratch memory must.
std::vector<PlacedStep> preferred_order(std::span<const int> steps_of_task,
                                        const Assignment& assignment, Order order) {
  std::vector<std::pair<int, PlacedStep>> by_turn;
  std::map<int, int> queued;
  for (const int task : assignment.issue_order) {
    const int stream = assignment.stream_of_task[task];
    for (int step = 0; step < steps_of_task[task]; ++step) {
      by_turn.emplace_back(queued[stream]++, PlacedStep{task, step, stream});
    }
  }
  if (order == Order::breadth) {
    std::ranges::stable_sort(by_turn, {}, &std::pair<int, PlacedStep>::first);
  }
  std::vector<PlacedStep> steps(by_turn.size());
  std::ranges::transform(by_turn, steps.begin(), &std::pair<int, PlacedStep>::second);
  return steps;
}

/// The entries, each as early by `rank` as its segment, its task and its edges allow.
std::vector<int> allowed_order(const Precedence& precedence, const std::vector<int>& rank) {
  const std::vector<Precedence::Entry>& entries = precedence.entries;
  std::vector<std::vector<int>> after;
  std::map<int, int> last_of_task;
  for (int entry = 0; entry < std::ssize(entries); ++entry) {
    after.push_back(entries[entry].after);
    if (const auto [last, first] = last_of_task.try_emplace(entries[entry].task, entry); !first) {
      after.back().push_back(std::exchange(last->second, entry));
    }
  }
  return topological_order(
      after, [&](int entry) { return std::pair(entries[entry].segment, rank[entry]); });
}

}  // namespace

bool Timetable::precedes(int first, int second) const {
  const std::vector<int>& reached = reached_[second];
  const int stream = steps_[first].stream;
  return steps_[first].segment < steps_[second].segment ||
         (first < second && stream < std::ssize(reached) && reached[stream] >= first);
}

void Timetable::add(PlacedStep step, std::vector<int> after) {
  tails_.resize(std::max<std::size_t>(tails_.size(), step.stream + 1), -1);
  const int tail = std::exchange(tails_[step.stream], static_cast<int>(steps_.size()));
  std::vector<int> reached = tail >= 0 ? reached_[tail] : std::vector<int>();
  reached.resize(tails_.size(), -1);
  // The latest first, as it may have waited for the others.
  std::ranges::sort(after, std::greater());
  for (const int earlier : after) {
    if (steps_[earlier].segment == step.segment && reached[steps_[earlier].stream] < earlier) {
      step.waits_for.push_back(earlier);
      std::ranges::transform(reached_[earlier], reached, reached.begin(), std::ranges::max);
    }
  }
  reached[step.stream] = tails_[step.stream];
  reached_.push_back(std::move(reached));
  steps_.push_back(std::move(step));
}

std::vector<PlacedStep> place_steps(std::span<const int> steps_of_task,
                                    const Assignment& assignment, Order order,
                                    const Precedence& precedence) {
  std::vector<PlacedStep> preferred = preferred_order(steps_of_task, assignment, order);
  const std::vector<Precedence::Entry>& entries = precedence.entries;
  if (entries.empty()) {
    return preferred;
  }
  std::vector<std::vector<int>> ranks_of_task(steps_of_task.size());
  for (int rank = 0; rank < std::ssize(preferred); ++rank) {
    ranks_of_task[preferred[rank].task].push_back(rank);
  }
  std::vector<int> rank;
  rank.reserve(entries.size());
  std::vector<int> seen(steps_of_task.size());
  for (const Precedence::Entry& entry : entries) {
    rank.push_back(ranks_of_task[entry.task][seen[entry.task]++]);
  }
  const bool serial = std::ranges::max(assignment.stream_of_task) == 0;

  Timetable timetable;
  std::vector<int> position(entries.size());
  for (const int entry : allowed_order(precedence, serial ? std::vector<int>(rank.size()) : rank)) {
    PlacedStep step = preferred[rank[entry]];
    step.segment = entries[entry].segment;
    std::vector<int> after = entries[entry].after;
    std::ranges::transform(after, after.begin(), [&](int earlier) { return position[earlier]; });
    position[entry] = static_cast<int>(timetable.steps().size());
    timetable.add(std::move(step), std::move(after));
  }
  return timetable.steps();
}

}  // namespace tailwave
