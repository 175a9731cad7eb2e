#include "trace/loop_finder.hpp"

#include <gmock/gmock.h>

#include <random>
#include <string>

namespace tailwave {
namespace {

/// A letter is a kernel, '.' a wait for a stream and '!' one for the device.
class Loops : public ::testing::Test {
 protected:
  void run(std::string_view calls, std::uint64_t buffer = 1, int times = 1) {
    for (int time = 0; time < times; ++time) {
      for (const char name : calls) {
        add(name, buffer);
      }
    }
  }

  void restart() { finder_ = {}; }

  /// The last whole pass.
  std::string pass;

 private:
  void add(char name, std::uint64_t buffer) {
    using enum LoopCall::Wait;
    const LoopCall::Wait wait = name == '.' ? stream : name == '!' ? device : no;
    const LoopFinder::Mark mark =
        finder_.add({static_cast<std::size_t>(name), wait, wait == no ? 1 : 0,
                     wait == no ? std::vector{buffer} : std::vector<std::uint64_t>()});
    if (mark == LoopFinder::Mark::pass) {
      pass = open_;
    }
    if (mark == LoopFinder::Mark::pass || mark == LoopFinder::Mark::loop) {
      open_.clear();
    }
    open_ += name;
  }

  LoopFinder finder_;
  std::string open_;
};

TEST_F(Loops, FivePassesAreEnough) {
  run("abc!", 1, 4);
  EXPECT_EQ(pass, "");
  run("abc!");
  EXPECT_EQ(pass, "abc!");
}

TEST_F(Loops, OneKernelCanBeAPass) {
  run("a", 1, 10);
  EXPECT_EQ(pass, "a");
}

TEST_F(Loops, APassBeginsWhereTheLoopBeganIfNothingWaits) {
  run("xyz");
  run("abcbcd", 1, 10);
  EXPECT_EQ(pass, "abcbcd");
}

TEST_F(Loops, APassEndsWithItsWaitForTheDevice) {
  run("ab.cd.e!", 1, 10);
  EXPECT_EQ(pass, "ab.cd.e!");
}

TEST_F(Loops, LayersAreNotTheStep) {
  std::string expected = "e";
  for (int step = 0; step < 8; ++step) {
    run("e");
    for (std::uint64_t layer = 0; layer < 40; ++layer) {
      run("nqkvo", layer);
      expected += step == 0 ? "nqkvo" : "";
    }
    run("h.");
  }
  EXPECT_EQ(pass, expected + "h.");
}

TEST_F(Loops, FourFieldsAreOnePass) {
  for (std::uint64_t field = 0; field < 80; ++field) {
    run("ad", field % 4);
  }
  EXPECT_EQ(pass, "adadadad");
}

TEST_F(Loops, AKernelThatRunsTwiceOnAFieldIsNoPass) {
  for (std::uint64_t field = 0; field < 80; ++field) {
    run("aa", field % 4);
    EXPECT_TRUE(pass.empty() || pass == "aaaaaaaa") << field;
  }
  EXPECT_EQ(pass, "aaaaaaaa");
}

TEST_F(Loops, OneModelOnSixInputsIsOnePass) {
  for (int step = 0; step < 8; ++step) {
    run("abc", 1, 6);
    run("!");
  }
  EXPECT_EQ(pass, "abcabcabcabcabcabc!");
}

TEST_F(Loops, ALineOfTheLogIsNoOuterLoop) {
  for (int log = 0; log < 8; ++log) {
    run("abcdefgh", 1, 20);
    run("z.");
  }
  EXPECT_EQ(pass, "abcdefgh");
}

TEST_F(Loops, SetUpIsNoLoopAndWarmUpGivesWay) {
  for (std::uint64_t weights = 0; weights < 300; ++weights) {
    run("r", weights);
  }
  EXPECT_EQ(pass, "");
  run("abcdef", 1, 5);
  run("abcdef!", 1, 20);
  EXPECT_EQ(pass, "abcdef!");
}

TEST_F(Loops, AWaitThatComesOnlyAfterTheWarmUpStillEndsThePass) {
  for (int warm_up = 3; warm_up < 9; ++warm_up) {
    restart();
    run("abcdefghijklmnopqrst", 1, warm_up);
    run("!");
    run("abcdefghijklmnopqrst!", 1, 20);
    EXPECT_EQ(pass, "abcdefghijklmnopqrst!") << warm_up;
  }
}

TEST_F(Loops, ManyFieldsThatOneKernelWorksOnAreOnePass) {
  for (int step = 0; step < 8; ++step) {
    for (std::uint64_t field = 0; field < 16; ++field) {
      run("aaa", field);
    }
    run("!");
  }
  EXPECT_EQ(pass, std::string(48, 'a') + '!');
}

TEST_F(Loops, ALibraryMayPickOtherKernelsInEachPass) {
  std::mt19937 random(1);
  for (int step = 0; step < 200; ++step) {
    run("abcdefgh");
    run(std::array{"X", "YZ", "W"}[random() % 3]);
    run("ijklmn");
    if (step > 10) {
      ASSERT_THAT(pass, ::testing::MatchesRegex("abcdefgh[A-Z]+ijklmn")) << step;
    }
  }
}

}  // namespace
}  // namespace tailwave
