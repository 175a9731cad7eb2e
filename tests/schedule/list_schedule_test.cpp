#include "schedule/list_schedule.hpp"

#include <gmock/gmock.h>

#include <random>
#include <ranges>

namespace tailwave {
namespace {

using ::testing::ElementsAre;

std::vector<int> positions_of(const Timetable& timetable) {
  std::vector<int> positions(timetable.steps().size());
  for (const auto [position, step] : std::views::enumerate(timetable.steps())) {
    positions[step.step] = static_cast<int>(position);
  }
  return positions;
}

// 0 leads to a short 1 and a long 2, and both to 3.
const Precedence diamond{{{}, {.after = {0}}, {.after = {0}}, {.after = {1, 2}}}};
const std::vector<Ns> diamond_ns = {10, 20, 50, 10};

TEST(ListSchedule, KeepsTheLongestChainOnTheFirstStream) {
  const Timetable timetable = list_schedule(diamond, diamond_ns, {4, 1, true});
  EXPECT_EQ(timetable.streams(), 2);
  std::vector<int> streams;
  for (const int position : positions_of(timetable)) {
    streams.push_back(timetable.steps()[position].stream);
  }
  EXPECT_THAT(streams, ElementsAre(0, 1, 0, 0));
  EXPECT_EQ(critical_path_ns(diamond, diamond_ns), 70);
}

TEST(ListSchedule, StaysOnOneStreamWhereAHopCostsMore) {
  EXPECT_EQ(list_schedule(diamond, diamond_ns, {4, 100}).streams(), 1);
}

TEST(ListSchedule, KeepsEveryEdgeAndBarrierWithAnyRecipe) {
  std::mt19937 random(1);
  for (unsigned round = 0; round < 60; ++round) {
    Precedence precedence;
    std::vector<Ns> ns;
    for (int entry = 0; entry < 60; ++entry) {
      precedence.entries.push_back({.segment = entry / 25});
      for (auto edges = entry > 0 ? random() % 3 : 0; edges > 0; --edges) {
        precedence.entries.back().after.push_back(static_cast<int>(random() % entry));
      }
      ns.push_back(static_cast<Ns>(random() % 20));
    }
    const int streams = 1 + static_cast<int>(round % 7);
    const Timetable timetable =
        list_schedule(precedence, ns, {streams, round % 3, round % 2 == 0, false, round % 5});
    ASSERT_LE(timetable.streams(), streams);
    ASSERT_TRUE(std::ranges::is_sorted(timetable.steps(), {}, &PlacedStep::segment));
    const std::vector<int> position = positions_of(timetable);
    for (const auto [entry, each] : std::views::enumerate(precedence.entries)) {
      for (const int earlier : each.after) {
        ASSERT_TRUE(timetable.precedes(position[earlier], position[entry]));
      }
    }
  }
}

}  // namespace
}  // namespace tailwave
