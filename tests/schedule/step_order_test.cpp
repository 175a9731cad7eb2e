#include "schedule/step_order.hpp"

#include <gmock/gmock.h>

#include <bitset>
#include <map>
#include <random>

namespace tailwave {
namespace {

std::string tasks_of(const std::vector<PlacedStep>& steps) {
  std::string text;
  for (const PlacedStep& step : steps) {
    text += std::to_string(step.task);
  }
  return text;
}

TEST(StepOrder, TakesIndependentTasksInDepthOrInBreadth) {
  const std::vector steps = {2, 2, 2};
  const Assignment assignment{{0, 1, 2}, {0, 1, 0}};
  EXPECT_EQ(tasks_of(place_steps(steps, assignment, Order::depth, {})), "001122");
  EXPECT_EQ(tasks_of(place_steps(steps, assignment, Order::breadth, {})), "010122");
}

TEST(StepOrder, KeepsTheProgramsOrderOnOneStream) {
  EXPECT_EQ(
      tasks_of(place_steps(std::vector{2, 1}, {{0, 1}, {0, 0}}, Order::depth, {{{0}, {1}, {0}}})),
      "010");
}

/// For each step, all that have surely finished before it starts.
std::vector<std::bitset<32>> finished_before(const std::vector<PlacedStep>& steps) {
  std::vector<std::bitset<32>> before(steps.size());
  for (int to = 0; to < std::ssize(steps); ++to) {
    for (int from = 0; from < to; ++from) {
      if (steps[from].stream == steps[to].stream || steps[from].segment < steps[to].segment ||
          std::ranges::count(steps[to].waits_for, from) > 0) {
        (before[to] |= before[from]).set(from);
      }
    }
  }
  return before;
}

TEST(StepOrder, KeepsEveryEdge) {
  std::mt19937 random(1);
  for (int round = 0; round < 100; ++round) {
    Precedence precedence;
    std::vector<int> counts(5);
    std::vector<std::pair<int, int>> names;
    for (int entry = 0; entry < 30; ++entry) {
      const auto task = static_cast<int>(random() % 5);
      names.emplace_back(task, counts[task]++);
      precedence.entries.push_back({task, entry / 20});
      if (entry > 0 && random() % 2 == 0) {
        precedence.entries.back().after = {static_cast<int>(random() % entry)};
      }
    }
    const auto steps = place_steps(counts, {{4, 2, 0, 1, 3}, {0, 1, 2, 0, 1}},
                                   round % 2 == 0 ? Order::depth : Order::breadth, precedence);
    std::map<std::pair<int, int>, int> position;
    for (const PlacedStep& step : steps) {
      position.emplace(std::pair(step.task, step.step), position.size());
    }
    ASSERT_EQ(position.size(), 30U);
    EXPECT_TRUE(std::ranges::is_sorted(steps, {}, &PlacedStep::segment));
    const auto before = finished_before(steps);
    for (std::size_t entry = 0; entry < names.size(); ++entry) {
      for (const int earlier : precedence.entries[entry].after) {
        EXPECT_TRUE(before[position[names[entry]]][position[names[earlier]]]);
      }
    }
  }
}

}  // namespace
}  // namespace tailwave
