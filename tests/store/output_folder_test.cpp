#include "store/output_folder.hpp"

#include <gtest/gtest.h>

#include "support/program.hpp"
#include "tailwave/error.hpp"

namespace tailwave {
namespace {

namespace fs = std::filesystem;
using namespace testing;

TEST(OutputFolder, RefusesAFolderThatHoldsFiles) {
  const Scratch scratch;
  write_file(scratch / "out/notes.txt", "mine");
  EXPECT_THROW(OutputFolder({.folder = scratch / "out"}), InputError);
  EXPECT_THROW(OutputFolder({.folder = scratch / "out/notes.txt", .force = true}), InputError);
  EXPECT_EQ(read_file(scratch / "out/notes.txt"), "mine");
}

TEST(OutputFolder, ForceReplacesOnlyItsOwnFiles) {
  const Scratch scratch;
  OutputFolder({.folder = scratch / "out"}).write({{"plots/old.svg", "1"}, {"report.md", "1"}});
  write_file(scratch / "out/plots/mine.svg", "mine");
  OutputFolder({.folder = scratch / "out", .force = true}).write({{"report.md", "2"}});
  EXPECT_EQ(read_file(scratch / "out/report.md"), "2");
  EXPECT_EQ(read_file(scratch / "out/plots/mine.svg"), "mine");
  EXPECT_FALSE(fs::exists(scratch / "out/plots/old.svg"));
}

TEST(OutputFolder, ForceKeepsAUsersFileThatHasOneOfItsNames) {
  const Scratch scratch;
  write_file(scratch / "out/report.md", "mine");
  write_file(scratch / "out/report.md.orig", "mine too");
  for (const char* content : {"1", "2"}) {
    OutputFolder({.folder = scratch / "out", .force = true}).write({{"report.md", content}});
  }
  EXPECT_EQ(read_file(scratch / "out/report.md"), "2");
  EXPECT_EQ(read_file(scratch / "out/report.md.orig"), "mine too");
  EXPECT_EQ(read_file(scratch / "out/report.md.orig2"), "mine");
  EXPECT_FALSE(fs::exists(scratch / "out/report.md.orig3"));
}

TEST(OutputFolder, RemovesNothingOutsideItself) {
  const Scratch scratch;
  write_file(scratch / "mine.txt", "mine");
  write_file(scratch / "out/.tailwave-files",
             "../mine.txt\nup/mine.txt\n" + scratch / "mine.txt" + "\n");
  fs::create_directory_symlink("..", scratch / "out/up");
  OutputFolder({.folder = scratch / "out", .force = true}).write({{"report.md", ""}});
  EXPECT_EQ(read_file(scratch / "mine.txt"), "mine");
}

TEST(OutputFolder, HasOneWriterAtATime) {
  const Scratch scratch;
  const OutputFolder first({.folder = scratch / "out"});
  EXPECT_THROW(OutputFolder({.folder = scratch / "out", .force = true}), InputError);
  EXPECT_TRUE(fs::exists(scratch / "out"));
}

TEST(OutputFolder, LeavesNoEmptyFolderBehind) {
  const Scratch scratch;
  EXPECT_EQ(OutputFolder({.folder = scratch / "out"}).path(), scratch / "out");
  EXPECT_FALSE(fs::exists(scratch / "out"));
}

}  // namespace
}  // namespace tailwave
