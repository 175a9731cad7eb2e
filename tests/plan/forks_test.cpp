#include "plan/forks.hpp"

#include <gmock/gmock.h>

#include <array>

#include "plan/fork_timetable.hpp"
#include "plan/step_description.hpp"

namespace tailwave {
namespace {

using ::testing::ElementsAre;
using ::testing::IsEmpty;
using Numbers = std::vector<int>;

const Frame module_call{"/lib/site-packages/torch/nn/module.py", 7, "_call_impl"};

Frame in(const char* function, int line) { return {"/home/model.py", line, function}; }

/// A step whose kernels take 10 µs each.
class Step : public ::testing::Test {
 protected:
  /// Returns its entry. The stack has the innermost frame first.
  int launch(const Stack& stack, int new_frames, std::vector<int> after = {},
             const char* name = "k") {
    const auto index = std::ranges::find(capture.stacks, stack) - capture.stacks.begin();
    capture.stacks.resize(std::max<std::size_t>(capture.stacks.size(), index + 1), stack);
    capture.operations.push_back(
        {.name = name, .stack = static_cast<int>(index), .new_frames = new_frames});
    work.operations.push_back(static_cast<int>(work.operations.size()));
    work.ns.push_back(10'000);
    work.precedence.entries.push_back({.segment = segment, .after = std::move(after)});
    return work.operations.back();
  }

  /// Three branches in lines 21 to 23, and what joins them. Returns the last entry.
  int block(int line, int input) {
    std::vector<int> ends;
    for (const int branch : {21, 22, 23}) {
      const Stack stack = {module_call, in("Block.forward", branch), in("main", line)};
      ends.push_back(launch(stack, 0, {launch(stack, branch == 21 ? 2 : 1, {input})}));
    }
    return launch({in("Block.forward", 24), in("main", line)}, 0, ends);
  }

  std::vector<Candidate> candidates() const { return find_forks(work, 8).candidates; }

  Capture capture{.python = true};
  StepWork work{&capture};
  int segment = 0;
};

TEST_F(Step, TheBlocksOfOneClassAreOneChange) {
  block(3, block(2, launch({in("main", 1)}, 1)));
  const std::vector<Candidate> found = candidates();
  ASSERT_EQ(found.size(), 1U);
  const SourceChange& change = found[0].change;
  EXPECT_EQ(change.lines, (SourceLines{"/home/model.py", "Block.forward", 21, 23}));
  EXPECT_EQ(change.instances, 2);
  EXPECT_THAT(change.branches, ElementsAre(Numbers{21}, Numbers{22}, Numbers{23}));
  EXPECT_EQ(describe_step(work).loop, (SourceLines{"/home/model.py", "main", 1, 3}));
}

TEST_F(Step, AChangeForksAfterAllBeforeItAndJoinsBeforeAllAfterIt) {
  const int input = launch({in("main", 1)}, 1);
  block(2, input);
  work.precedence.entries.back().after.clear();
  const Candidate change = candidates().at(0);
  const std::array changes = {&change};
  const std::vector<PlannedOperation> planned =
      planned_operations(work, fork_timetable(work, changes, 8));
  std::string text;
  for (const PlannedOperation& each : planned) {
    text += std::to_string(each.stream) + (each.waits_for.empty() ? "" : "w");
  }
  // With no dependence left, the last call is a fourth branch.
  EXPECT_EQ(text, "0001w12w23w");
}

TEST_F(Step, ABackwardKernelFollowsItsForwardCall) {
  const int joined = block(2, launch({in("main", 1)}, 1));
  const int gradient = launch({}, 0, {joined});
  const int of_last_branch = launch({}, 0, {gradient, joined - 1});
  launch({}, 0, {launch({}, 0, {of_last_branch}), gradient});
  const Candidate change = candidates().at(0);
  const std::array changes = {&change};
  std::string streams;
  for (const PlannedOperation& each : planned_operations(work, fork_timetable(work, changes, 8))) {
    streams += std::to_string(each.stream);
  }
  EXPECT_EQ(streams.substr(gradient), "0220");
}

TEST_F(Step, CallsFromOneLineAreToldApart) {
  for (int tower = 0; tower < 4; ++tower) {
    const Stack stack = {module_call, in("main", 5)};
    launch(stack, 0, {launch(stack, 1)});
  }
  EXPECT_THAT(candidates().at(0).change.branches,
              ::testing::AllOf(::testing::SizeIs(4), ::testing::Each(Numbers{5})));
}

TEST_F(Step, WhatOneLibraryCallLaunchesCannotBeForked) {
  const Stack stack = {in("main", 5)};
  launch(stack, 0, {launch(stack, 1, {}, "transpose"), launch(stack, 0, {}, "transpose")}, "conv");
  EXPECT_THAT(candidates(), IsEmpty());
  EXPECT_THAT(find_forks(work, 8).call_of_entry, ElementsAre(0, 0, 0));
}

TEST_F(Step, ANativeLoopShowsAsRepeats) {
  capture.python = false;
  for (int field = 0; field < 4; ++field) {
    const Stack stack = {in("solve", 9), in("main", 30)};
    launch(stack, 0, {launch(stack, 0, {}, "advect")}, "diffuse");
  }
  const SourceChange change = candidates().at(0).change;
  EXPECT_EQ(change.lines.function, "solve");
  EXPECT_EQ(change.branches.size(), 4U);
}

TEST_F(Step, ASumOfTheBranchesMovesBehindTheJoin) {
  int total = launch({in("main", 1)}, 1);
  segment = 1;
  for (int member = 0; member < 4; ++member) {
    total = launch({in("main", 5)}, 0, {total, launch({module_call, in("main", 5)}, 1)}, "add");
  }
  const Candidate found = candidates().at(0);
  EXPECT_EQ(found.change.branches.size(), 4U);
  EXPECT_THAT(found.change.after_join, ElementsAre(5));
}

TEST_F(Step, NoForkSpansAReadBack) {
  for (segment = 0; segment < 4; ++segment) {
    launch({module_call, in("main", 5)}, 1);
  }
  EXPECT_THAT(candidates(), IsEmpty());
}

}  // namespace
}  // namespace tailwave
