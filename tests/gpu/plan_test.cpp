#include "support/replay_test.hpp"

namespace tailwave::testing {
namespace {

using ::testing::ContainsRegex;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

class PlanStep : public Replay {
 protected:
  Outcome plan(const Words& arguments, Words options = {}) {
    options.insert(options.begin(), {"plan", "--max-time", "100ms"});
    options.insert(options.end(), {"--", built_program("steps")});
    options.append_range(arguments);
    return tailwave(options);
  }

  void expect_fork(const Words& arguments, const std::string& function, int branches,
                   std::size_t operations) {
    const Outcome outcome = plan(arguments);
    ASSERT_EQ(outcome.status, 0) << outcome.err;
    EXPECT_THAT(verdict().at("verdict"), HasSubstr("streams")) << outcome.out;
    EXPECT_EQ(csv("schedule.csv").size(), operations);
    const CsvRow first = csv("changes.csv").at(0);
    EXPECT_THAT(first.at("file"), HasSubstr("steps.cu"));
    EXPECT_EQ(first.at("function"), function);
    EXPECT_EQ(number(first, "branches"), branches);
    EXPECT_GT(number(first, "speedup_alone"), 1.2);
  }
};

TEST_F(PlanStep, ForksALoopOverFields) { expect_fork({"fields"}, "each_field", 4, 8); }

TEST_F(PlanStep, FindsTheStepOfAProgramThatNeverWaits) {
  expect_fork({"unsynchronized"}, "each_field", 4, 8);
}

TEST_F(PlanStep, OverlapsCopiesWithKernels) { expect_fork({"pipeline"}, "pipeline", 4, 12); }

TEST_F(PlanStep, NamesTheLinesThatBuiltAGraph) {
  expect_fork({"fields", "graph"}, "each_field", 4, 8);
}

TEST_F(PlanStep, GroupsTheInstancesOfAChange) {
  expect_fork({"blocks5"}, "three_branches", 3, 20);
  EXPECT_EQ(number(csv("changes.csv").at(0), "instances"), 5);
}

TEST_F(PlanStep, SaysWhyThereIsNothingToGain) {
  ASSERT_EQ(plan({"chain"}).status, 0);
  EXPECT_THAT(verdict().at("reason"), HasSubstr("one chain"));
  EXPECT_THAT(csv("changes.csv"), IsEmpty());
  ASSERT_EQ(plan({"full"}).status, 0);
  EXPECT_THAT(verdict().at("reason"), HasSubstr("the GPU is full"));
}

TEST_F(PlanStep, KeepsAGraphThatIsForkedAlready) {
  ASSERT_EQ(plan({"fields", "both"}).status, 0);
  EXPECT_EQ(verdict().at("verdict"), "keep") << report();
}

TEST_F(PlanStep, SaysHowToMarkWorkThatRunsOnce) {
  const Outcome outcome = plan({"once"});
  EXPECT_EQ(outcome.status, 2);
  EXPECT_THAT(outcome.err, ContainsRegex("no main loop.*--range"));
}

TEST_F(PlanStep, PlansASavedStepAgain) {
  const std::string file = scratch / "step.twc";
  ASSERT_EQ(plan({"fields"}, {"--save", file}).status, 0);
  ASSERT_EQ(tailwave({"plan", file}).status, 0);
  EXPECT_EQ(csv("changes.csv").at(0).at("function"), "each_field");
}

TEST_F(PlanStep, TakesARangeAsTheStep) {
  ASSERT_EQ(
      tailwave({"plan", "--range", "sort", "--", built_program("four-sorts"), "100000"}).status, 0);
  EXPECT_THAT(report(), HasSubstr("one instance of sort"));
}

}  // namespace
}  // namespace tailwave::testing
