#include "schedule/step_order.hpp"

#include <algorithm>
#include <map>
#include <numeric>
#include <queue>
#include <tuple>
#include <utility>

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
  std::vector<std::vector<int>> successors(entries.size());
  std::vector<std::size_t> unmet(entries.size());
  std::map<int, int> last_of_task;
  using Key = std::tuple<int, int, int>;
  std::priority_queue<Key, std::vector<Key>, std::greater<>> ready;
  const auto offer = [&](int entry) {
    if (unmet[entry] == 0) {
      ready.emplace(entries[entry].segment, rank[entry], entry);
    }
  };
  for (int entry = 0; entry < std::ssize(entries); ++entry) {
    std::vector<int> before = entries[entry].after;
    if (const auto [last, first] = last_of_task.try_emplace(entries[entry].task, entry); !first) {
      before.push_back(std::exchange(last->second, entry));
    }
    for (const int earlier : before) {
      successors[earlier].push_back(entry);
    }
    unmet[entry] = before.size();
    offer(entry);
  }
  std::vector<int> order;
  while (!ready.empty()) {
    order.push_back(std::get<2>(ready.top()));
    ready.pop();
    for (const int next : successors[order.back()]) {
      --unmet[next];
      offer(next);
    }
  }
  return order;
}

}  // namespace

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

  std::vector<PlacedStep> steps;
  std::vector<int> position(entries.size());
  std::map<std::pair<int, int>, int> awaited;  // By waiting and awaited stream: up to where.
  for (const int entry : allowed_order(precedence, serial ? std::vector<int>(rank.size()) : rank)) {
    PlacedStep step = preferred[rank[entry]];
    step.segment = entries[entry].segment;
    std::map<int, int> latest;
    for (const int earlier : entries[entry].after) {
      if (const PlacedStep& other = steps[position[earlier]];
          other.stream != step.stream && other.segment == step.segment) {
        latest[other.stream] = std::max(latest[other.stream], position[earlier]);
      }
    }
    for (const auto& [stream, needed] : latest) {
      if (int& reached = awaited.try_emplace({step.stream, stream}, -1).first->second;
          reached < needed) {
        step.waits_for.push_back(reached = needed);
      }
    }
    position[entry] = static_cast<int>(steps.size());
    steps.push_back(std::move(step));
  }
  return steps;
}

}  // namespace tailwave
