#include "base/text.hpp"

#include <gtest/gtest.h>

#include "support/program.hpp"

namespace tailwave {
namespace {

TEST(Printable, KeepsAccentsAndDisarmsTheRest) {
  EXPECT_EQ(printable("größe 日本"), "größe 日本");
  EXPECT_EQ(printable("a\xff"
                      "b"),
            "a\uFFFDb");
  EXPECT_EQ(printable("a\x1b[31m\nb\u009b"), "a [31m b ");
}

TEST(ShellWords, ComeBackFromAShellUnchanged) {
  const std::string word = R"(it's $(x) `y` "z" * ; \)";
  EXPECT_EQ(testing::run_program({"printf", "%s|", word, ""}).out, word + "||");
  EXPECT_EQ(shell_words({"run", "-p", "n=1k:10M:x10"}), "run -p n=1k:10M:x10");
}

}  // namespace
}  // namespace tailwave
