#include "replay/program_times.hpp"

#include <gmock/gmock.h>

#include "replay/group_clock.hpp"

namespace tailwave {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

/// The first launch also loads the kernel.
std::vector<Task> two_tasks() {
  return {{"t", {{.name = "k", .grid = 1, .host_ns = 9000, .gpu_ns = 100}}},
          {"t", {{.name = "k", .grid = 1, .host_ns = 10, .gpu_ns = 100}}}};
}

TracedGroup traced(Ns kernel_ns, std::int64_t grid = 1) { return {kernel_ns, {{"k", grid}}}; }

TEST(ProgramTimes, ComeFromUncapturedGroups) {
  const ProgramTimes times =
      program_times(two_tasks(), {.timed = {{205, {7, 8}}, {207, {9, 8}}, {999, {9, 9}, true}},
                                  .traced = {traced(260), traced(200)}});
  EXPECT_THAT(times.samples, ElementsAre(205, 207));
  EXPECT_THAT(times.host_ns, ElementsAre(8, 8));
  EXPECT_EQ(times.kernel_ns, 200);
  EXPECT_EQ(times.varying_shapes, "");
}

TEST(ProgramTimes, AreWorkedOutFromTheCaptureWithoutItsFirstUse) {
  const ProgramTimes times = program_times(two_tasks(), {.traced = {traced(200)}});
  EXPECT_THAT(times.samples, ElementsAre(210));
  EXPECT_THAT(times.host_ns, ElementsAre(10, 10));
  EXPECT_THAT(times.source, HasSubstr("worked out"));
}

TEST(ProgramTimes, IgnoreGroupsThatDoOtherWork) {
  const ProgramTimes times = program_times(
      two_tasks(), {.timed = {{900, {7, 8}}}, .traced = {traced(200), traced(800, 4)}});
  EXPECT_THAT(times.samples, ElementsAre(210));
  EXPECT_EQ(times.kernel_ns, 200);
  EXPECT_THAT(times.varying_shapes, HasSubstr("from one pass to the next"));
}

TEST(ProgramTimes, NoteShapesThatVaryWithinTheGroup) {
  std::vector<Task> tasks = two_tasks();
  tasks[1].operations[0].grid = 2;
  EXPECT_THAT(program_times(tasks, {}).varying_shapes, HasSubstr("between the instances"));
}

/// Two instances of 10 ns on the host, after which the GPU needs 100 more.
class Clock : public ::testing::Test {
 protected:
  std::optional<TimedGroup> run(Ns pause_ns, bool one_by_one) {
    std::optional<TimedGroup> group;
    for (int position = 0; position < 2; ++position) {
      host_ += pause_ns;
      clock.open(position, one_by_one);
      host_ += 10;
      group = clock.close(position);
    }
    return group;
  }

  GroupClock clock{2,
                   {[this] { return host_ + waited_; }, [this] { return host_; },
                    [this] {
                      waited_ += 100;
                      return true;
                    }}};

 private:
  Ns host_ = 0;
  Ns waited_ = 0;
};

TEST_F(Clock, TimesAGroupToItsCompletion) {
  const TimedGroup group = run(3, false).value();
  EXPECT_EQ(group.wall_ns, 123);
  EXPECT_THAT(group.host_ns, ElementsAre(10, 13));
  EXPECT_FALSE(clock.saw_pauses());
}

TEST_F(Clock, LeavesOutPausesOneByOne) {
  const TimedGroup group = run(5'000'000, true).value();
  EXPECT_EQ(group.wall_ns, 220);
  EXPECT_THAT(group.host_ns, ElementsAre(10, 10));
  EXPECT_TRUE(clock.saw_pauses());
}

TEST_F(Clock, DropsAGroupThatItJoinedLate) {
  clock.open(1, false);
  EXPECT_FALSE(clock.close(1));
}

}  // namespace
}  // namespace tailwave
