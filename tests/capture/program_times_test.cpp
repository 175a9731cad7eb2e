#include "capture/program_times.hpp"

#include <gmock/gmock.h>

#include "capture/group_clock.hpp"
#include "support/made_up_capture.hpp"

namespace tailwave {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

using testing::made_up_capture;

TEST(ProgramTimes, ComeFromUncapturedGroups) {
  const ProgramTimes times = program_times(
      made_up_capture(),
      {.timed = {{205, {7, 8}}, {207, {9, 8}}, {999, {9, 9}, true}}, .traced = {{260}, {200}}});
  EXPECT_THAT(times.samples, ElementsAre(205, 207));
  EXPECT_THAT(times.host_ns, ElementsAre(8, 8));
  EXPECT_EQ(times.kernel_ns, 200);
  EXPECT_EQ(times.varying_shapes, "");
}

TEST(ProgramTimes, AreUnknownWithoutUncapturedGroups) {
  const ProgramTimes times = program_times(made_up_capture(), {.traced = {{200}}});
  EXPECT_THAT(times.samples, ElementsAre());
  EXPECT_THAT(times.host_ns, ElementsAre(10, 10));
  EXPECT_THAT(times.source, HasSubstr("unknown"));
}

TEST(ProgramTimes, TakeATracedPassOnlyIfItIsQuickerThanTheCapturedOne) {
  for (const auto& [traced_ns, expected] : {std::pair(900, 210), {205, 205}}) {
    EXPECT_THAT(
        program_times(made_up_capture(), {.timed = {{traced_ns, {7, 8}, false, true}}}).samples,
        ElementsAre(expected));
  }
}

TEST(ProgramTimes, IgnoreGroupsThatDoOtherWork) {
  const ProgramTimes times =
      program_times(made_up_capture(), {.timed = {{900, {7, 8}}}, .traced = {{200}, {800, false}}});
  EXPECT_THAT(times.samples, ElementsAre());
  EXPECT_EQ(times.kernel_ns, 200);
  EXPECT_THAT(times.varying_shapes, HasSubstr("from one pass to the next"));
}

TEST(ProgramTimes, NoteShapesThatVaryWithinTheGroup) {
  Capture capture = made_up_capture();
  capture.operations[1].kernel->grid[0] = 2;
  EXPECT_THAT(program_times(capture, {}).varying_shapes, HasSubstr("between the instances"));
}

TEST(ProgramTimes, TakeALongGapForTheProgramsOwnWork) {
  Capture capture = made_up_capture();
  capture.first_instance = 2;
  capture.operations[0].host_ns = 90'000;
  capture.operations[1].host_ns = capture.operations[1].own_work_ns = 700'000;
  EXPECT_EQ(program_times(capture, {.timed = {{1, {90'000, 500'000}}}}).own_work_ns, 500'000);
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

  GroupClock clock{
      2,
      {[this] { return host_ + waited_; }, [this] { return host_; }, [] { return Ns{0}; },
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
