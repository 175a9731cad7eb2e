#include "process/child.hpp"

#include <gmock/gmock.h>

#include "base/files.hpp"
#include "base/temporary_folder.hpp"
#include "process/process_tree.hpp"

namespace tailwave {
namespace {

using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

TEST(Child, SendsItsPartsInOrderAndThenEnds) {
  Child child([](const Child::Send& send) {
    send({.id = "first"});
    send({.id = std::string(300'000, 'x')});  // More than a pipe holds.
  });
  EXPECT_EQ(child.next()->id, "first");
  EXPECT_EQ(child.next()->id.size(), 300'000U);
  EXPECT_FALSE(child.next());
  EXPECT_TRUE(child.finished());
  EXPECT_EQ(child.ending(), "exit status 0");
}

TEST(Child, PassesOnWhatItThrew) {
  Child refuses([](const Child::Send&) { throw InputError("two\nlines"); });
  EXPECT_THAT([&] { refuses.next(); }, ThrowsMessage<InputError>("two lines"));
  Child fails([](const Child::Send&) { throw std::logic_error("broken"); });
  EXPECT_THAT([&] { fails.next(); }, ThrowsMessage<RunError>("broken"));
}

TEST(Child, KeepsWhatItSentBeforeItDied) {
  Child child([](const Child::Send& send) {
    send({.id = "kept"});
    raise(SIGKILL);
  });
  EXPECT_EQ(child.next()->id, "kept");
  EXPECT_THAT([&] { child.environment(); }, ThrowsMessage<RunError>(HasSubstr("signal 9")));
  EXPECT_FALSE(child.finished());
}

TEST(Child, IsGivenUpAtTheDeadlineAndKilled) {
  pid_t id = 0;
  {
    Child child([](const Child::Send& send) {
      send({.id = std::to_string(getpid())});
      pause();
    });
    id = std::stoi(child.next()->id);
    EXPECT_FALSE(child.next(now_ns() + 20'000'000));
    EXPECT_EQ(kill(id, 0), 0);
  }
  EXPECT_EQ(kill(id, 0), -1);
}

TEST(Process, DiesWithItsParent) {
  // The pipe closes only once the grandchild has gone too.
  Child child([](const Child::Send& send) {
    const Process grandchild([&] {
      send({});
      kill(getppid(), SIGKILL);
      sleep(60);
    });
    pause();
  });
  const Ns deadline = now_ns() + 30'000'000'000;
  ASSERT_TRUE(child.next(deadline));
  EXPECT_FALSE(child.next(deadline));
  EXPECT_LT(now_ns(), deadline);
}

TEST(ProcessTree, EndsWhatTheProgramLeftBehind) {
  const TemporaryFolder folder;
  pid_t id = 0;
  {
    ProcessTree tree({"sh", "-c", R"(setsid sleep 60 & echo $! >"$FILE"; exit 7)"},
                     {{"FILE", folder / "id"}});
    while (!tree.status()) {
      usleep(1000);
    }
    EXPECT_EQ(ending_text(*tree.status()), "exit status 7");
    id = std::stoi(text_of(folder / "id"));
    EXPECT_EQ(kill(id, 0), 0);
  }
  EXPECT_EQ(kill(id, 0), -1);
}

}  // namespace

}  // namespace tailwave
