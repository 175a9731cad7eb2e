#include "formats/capture/capture_file.hpp"

#include <gmock/gmock.h>

#include "support/made_up_capture.hpp"
#include "support/program.hpp"

namespace tailwave::testing {
namespace {

using ::testing::HasSubstr;

class SavedCapture : public ::testing::Test {
 protected:
  SavedCapture() {
    CaptureWriter writer(path);
    writer.add(std::string(5000, 'x'));  // Of an earlier capture.
    capture.chunks = {{{0x10000, 0x10004}, ~std::uint64_t{1}, writer.add("data")}};
    writer.commit(capture, {});
    writer.commit({.timed = {{205, {7, 8}}}});
  }

  Outcome replay(std::vector<std::string> options = {}) const {
    options.insert(options.begin(), {"replay", path, "-o", scratch / "out"});
    return run_tailwave(options);
  }

  std::string error_with(const std::string& content) const {
    write_file(path, content);
    const Outcome outcome = replay();
    EXPECT_EQ(outcome.status, 2);
    EXPECT_THAT(outcome.err, HasSubstr("a.twc"));
    return outcome.err;
  }

  Scratch scratch;
  std::filesystem::path path = scratch / "a.twc";
  Capture capture = made_up_capture();
};

TEST_F(SavedCapture, HoldsWhatWasLastCommittedAndNothingElseOnceCopied) {
  CaptureFile(path).copy_to(scratch / "b.twc");
  const CaptureFile copy(scratch / "b.twc");
  EXPECT_EQ(copy.bytes(copy.capture.chunks.at(0).data), "data");
  EXPECT_EQ(copy.capture.chunks[0].digest, ~std::uint64_t{1});
  EXPECT_EQ(copy.observations.timed.at(0).wall_ns, 205);
  EXPECT_THAT(read_file(scratch / "b.twc"), Not(HasSubstr("xxxx")));
  using enum std::filesystem::perms;
  EXPECT_EQ(std::filesystem::status(scratch / "b.twc").permissions(), owner_read | owner_write);
}

TEST_F(SavedCapture, IsRefusedWithTheCauseWhenItIsNotWhole) {
  const std::string whole = read_file(path);
  EXPECT_THAT(error_with(whole.substr(0, whole.size() - 1)), HasSubstr("cut short"));
  EXPECT_THAT(error_with(std::string(whole).replace(whole.find("data"), 1, "D")),
              HasSubstr("checksum"));
  EXPECT_THAT(error_with(std::string(whole).replace(16, 1, "\2")), HasSubstr("Update tailwave"));
  EXPECT_THAT(error_with("\x1f\x8b"), HasSubstr("gunzip"));
  EXPECT_THAT(error_with(""), HasSubstr("not a capture"));
}

TEST_F(SavedCapture, IsRefusedIfItsIndexLeadsNowhere) {
  capture.operations[1].kernel->module = 1;
  CaptureWriter(path).commit(capture, {});
  EXPECT_THAT(error_with(read_file(path)), HasSubstr("impossible values"));
}

TEST_F(SavedCapture, TakesNoOptionThatWouldChooseOtherWork) {
  EXPECT_THAT(replay({"--tasks", "8"}).err, HasSubstr("holds 2 tasks"));
  EXPECT_THAT(replay({"--skip", "0"}).err, HasSubstr("takes no program"));
}

TEST_F(SavedCapture, IsNotReplacedUnasked) {
  const std::string before = read_file(path);
  const Outcome outcome =
      run_tailwave({"replay", "--range", "t", "--save", path, "--", "echo", "started"});
  EXPECT_EQ(outcome.status, 2);
  EXPECT_EQ(outcome.out, "");
  EXPECT_THAT(outcome.err, HasSubstr("--force"));
  EXPECT_EQ(read_file(path), before);
}

}  // namespace
}  // namespace tailwave::testing
