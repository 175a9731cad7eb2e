#include "replay/dependence.hpp"

#include <gmock/gmock.h>

#include <algorithm>

#include "replay/leftovers.hpp"

namespace tailwave {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

/// Each letter is a buffer. Capitals lie outside the arguments.
struct MadeUpTask {
  std::string reads;
  std::string writes;
};

class MadeUpProbe final : public DependenceProbe {
 public:
  explicit MadeUpProbe(std::vector<MadeUpTask> tasks) : tasks_(std::move(tasks)) {}

  bool can_reach(int /*reader*/, int /*writer*/) override { return true; }
  bool poison_shows(int reader, int writer) override { return flows(reader, writer, false); }
  bool leaks(int reader, int writer) override { return flows(reader, writer, true); }

  Dependence find() {
    return find_dependence(std::vector<CapturedTask>(tasks_.size(), {.name = "t"}), *this,
                           [&](const Dependence& found) { announced.push_back(found); });
  }

  std::vector<Dependence> announced;

 private:
  bool flows(int reader, int writer, bool hidden) const {
    return std::ranges::any_of(tasks_[reader].reads, [&](char buffer) {
      return (buffer < 'a') == hidden && tasks_[writer].writes.find(buffer) != std::string::npos;
    });
  }

  std::vector<MadeUpTask> tasks_;
};

TEST(Dependence, IsNotSharedScratchOrSharedWeights) {
  const Dependence found = MadeUpProbe({{"aw", "sx"}, {"bw", "sy"}, {"cw", "sz"}}).find();
  EXPECT_EQ(found.independence, Independence::independent);
  EXPECT_TRUE(found.notes.empty());
}

TEST(Dependence, NamesTheLastWriter) {
  const Dependence found = MadeUpProbe({{"a", "x"}, {"b", "x"}, {"c", "y"}, {"x", "z"}}).find();
  EXPECT_EQ(found.independence, Independence::dependent);
  EXPECT_EQ(found.evidence, "task 4 (t) reads what task 2 (t) wrote");
}

TEST(Dependence, IsFoundOutsideTheArguments) {
  EXPECT_THAT(MadeUpProbe({{"a", "G"}, {"G", "x"}}).find().evidence,
              HasSubstr("__device__ variable"));
}

TEST(Dependence, IsNotAReusedInputButThatIsSaid) {
  const Dependence found = MadeUpProbe({{"a", "x"}, {"b", "a"}}).find();
  EXPECT_EQ(found.independence, Independence::independent);
  EXPECT_THAT(found.notes, ElementsAre(HasSubstr("task 1 (t) needs its own copy of its input")));
}

TEST(Dependence, LooksAtEachBufferOnItsOwn) {
  EXPECT_THAT(words_by_buffer({512, 4, 508, 2000}, std::vector<Address>{0, 512, 1024}),
              ElementsAre(ElementsAre(4, 508), ElementsAre(512), ElementsAre(2000)));
}

TEST(Dependence, SaysBeforehandWhatAFaultWouldProve) {
  MadeUpProbe probe({{"a", "x"}, {"b", "y"}});
  probe.find();
  ASSERT_EQ(probe.announced.size(), 3U);
  EXPECT_EQ(probe.announced[0].evidence, "task 2 (t) reads what task 1 (t) wrote");
  EXPECT_EQ(probe.announced[1].independence, Independence::unchecked);
  EXPECT_EQ(probe.announced[2].independence, Independence::independent);
}

}  // namespace
}  // namespace tailwave
