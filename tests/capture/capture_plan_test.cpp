#include "capture/capture_plan.hpp"

#include <gmock/gmock.h>

#include <functional>

namespace tailwave {
namespace {

using ::testing::ElementsAre;
using Program = std::function<Instance(std::int64_t)>;

struct Course {
  std::vector<std::int64_t> captured;
  std::vector<std::int64_t> timed;
  bool finished = false;
};

Course follow(const Program& program, int instances, std::optional<std::int64_t> skip = {}) {
  CapturePlan plan(4, skip);
  Course course;
  for (std::int64_t i = 0; i < instances && !plan.finished(); ++i) {
    plan.open();
    if (plan.close(program(i), i * 1000) && plan.treatment() != Treatment::trace) {
      (plan.treatment() == Treatment::capture ? course.captured : course.timed).push_back(i - 3);
    }
  }
  course.finished = plan.finished();
  return course;
}

/// Each pass begins after other work, and the first comes after `lead` instances.
Program loop(int period, int lead = 0) {
  return [=](std::int64_t i) {
    const bool first = i >= lead && (i - lead) % period == 0;
    return Instance{.work = 1, .before = first ? 1U : 0U, .gap_ns = first ? 9000 : 100};
  };
}

TEST(CapturePlan, HasACaptureOfAProgramThatRunsOnce) {
  EXPECT_THAT(follow(loop(4), 4).captured, ElementsAre(0));
}

TEST(CapturePlan, ReplacesTheColdPassAndThenTimesTheProgram) {
  const Course course = follow(loop(4), 1000);
  EXPECT_THAT(course.captured, ElementsAre(0, 4));
  EXPECT_EQ(course.timed.size(), 31U);
  EXPECT_TRUE(course.finished);
}

TEST(CapturePlan, BeginsWithTheFirstInstanceOfAPass) {
  for (const int period : {3, 4, 8, 26}) {
    for (const int lead : {0, 1, 5}) {
      const Course course = follow(loop(period, lead), 3000);
      EXPECT_EQ((course.captured.back() - lead) % period, 0) << period << ' ' << lead;
      ASSERT_FALSE(course.timed.empty());
      EXPECT_EQ((course.timed.back() - lead) % period, 0) << period << ' ' << lead;
    }
  }
}

TEST(CapturePlan, CapturesAgainAfterAWarmUpOnOtherShapes) {
  const Course course =
      follow([](std::int64_t i) { return Instance{.shapes = i < 40 ? 1U : 2U}; }, 1000);
  EXPECT_GE(course.captured.back(), 40);
}

TEST(CapturePlan, DoesNotChaseShapesThatNeverSettle) {
  const Course course =
      follow([](std::int64_t i) { return Instance{.shapes = static_cast<std::size_t>(i)}; }, 1000);
  EXPECT_THAT(course.captured, ElementsAre(0, 4));
  EXPECT_TRUE(course.finished);
}

TEST(CapturePlan, CapturesOnlyWhereSkipSays) {
  for (const int skip : {0, 6}) {
    const Course course = follow(loop(4), 1000, skip);
    EXPECT_THAT(course.captured, ElementsAre(skip));
    EXPECT_EQ((course.timed.at(0) - skip) % 4, 0);
  }
}

}  // namespace
}  // namespace tailwave
