#include "schedule/assignment.hpp"

#include <gmock/gmock.h>

namespace tailwave {
namespace {

using ::testing::ElementsAre;

TEST(Assignment, GivesTheLongestTaskToTheLeastLoadedStream) {
  const Assignment assignment = assign_tasks(std::vector<Ns>{10, 20, 50, 100}, 2);
  EXPECT_THAT(assignment.issue_order, ElementsAre(3, 2, 1, 0));
  EXPECT_THAT(assignment.stream_of_task, ElementsAre(1, 1, 1, 0));
}

TEST(Assignment, IgnoresNoiseBetweenEqualTasks) {
  const Assignment assignment = assign_tasks(std::vector<Ns>{98, 103, 100, 101}, 2);
  EXPECT_THAT(assignment.issue_order, ElementsAre(0, 1, 2, 3));
  EXPECT_THAT(assignment.stream_of_task, ElementsAre(0, 1, 0, 1));
}

TEST(Assignment, KeepsTheSerialOrder) {
  EXPECT_THAT(assign_tasks(std::vector<Ns>{1, 9, 5}, 1).issue_order, ElementsAre(0, 1, 2));
}

}  // namespace
}  // namespace tailwave
