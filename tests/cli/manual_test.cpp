#include <fmt/format.h>
#include <gmock/gmock.h>

#include <boost/algorithm/string/finder.hpp>
#include <boost/algorithm/string/iter_find.hpp>
#include <boost/algorithm/string/split.hpp>
#include <regex>
#include <set>

#include "base/text.hpp"
#include "formats/capture/capture_file.hpp"
#include "support/analysis.hpp"
#include "support/made_up_capture.hpp"

namespace tailwave::testing {
namespace {

namespace fs = std::filesystem;
using ::testing::ContainsRegex;
using Words = std::vector<std::string>;

const fs::path source = TAILWAVE_SOURCE_DIR;
const Words commands = {"plan",    "run",     "replay", "trace", "costs",
                        "analyze", "compare", "report", "list"};

std::vector<fs::path> pages() {
  std::vector<fs::path> all(fs::directory_iterator(source / "docs"), {});
  all.push_back(source / "README.md");
  return all;
}

std::string manual() {
  std::string text;
  for (const fs::path& page : pages()) {
    text += read_file(page);
  }
  return text;
}

/// The first group of each match, line by line.
std::set<std::string> matches(const std::string& text, const char* pattern) {
  const std::regex expression(pattern);
  Words lines;
  boost::split(lines, text, [](char c) { return c == '\n'; });
  std::set<std::string> found;
  for (const std::string& line : lines) {
    found.insert(std::sregex_token_iterator(line.begin(), line.end(), expression, 1), {});
  }
  return found;
}

std::string help(const std::string& command) { return run_tailwave({command, "--help"}).out; }

/// The commands in code blocks and in --help, with `true` for a user's program.
std::set<std::string> examples() {
  Words parts;
  boost::iter_split(parts, manual(), boost::first_finder("```"));
  std::string text = run_tailwave({"--help"}).out;
  for (std::size_t code = 1; code < parts.size(); code += 2) {
    text += parts[code];
  }
  for (const std::string& command : commands) {
    text += help(command);
  }
  std::set<std::string> all;
  for (const std::string& line :
       matches(text, R"((?:^ *|&& |mpirun -n \d )tailwave ([a-z]+\b[^&#\[]*)(?=$|&&|#))")) {
    const std::size_t program = line.find(" -- ");
    all.insert(program == std::string::npos ? line : line.substr(0, program) + " -- true");
  }
  return all;
}

/// Files under the names that the examples give to the command's inputs.
void lay_out_inputs(const fs::path& folder, const std::string& example) {
  const std::string command = example.substr(0, example.find(' '));
  const auto copy = [&](const std::string& from, const std::string& to) {
    write_file(folder / to, read_file(test_data(from)));
  };
  if (command == "analyze") {
    copy("hotspots/mlp-128.json.gz", "trace.json.gz");
    copy("recordings/host-sync.twr", "out/0.twr");
    write_file(folder / "ranks/0.json", R"([{"ph": "X", "cat": "kernel", "ts": 1, "dur": 5},
                                            {"ph": "X", "cat": "kernel", "ts": 2.5e6, "dur": 5}])");
  } else if (command == "replay" || command == "plan") {
    if (!example.contains("--save")) {
      for (const char* name : {"sorts.twc", "branches.twc", "decode.twc"}) {
        CaptureWriter(folder / name).commit(made_up_capture(), {});
      }
    }
  } else if (command == "report" || command == "compare") {
    int number = 0;
    for (const std::string run :
         {"base", "new", "out", "nightly/1", "nightly/2", "sweep", "shards"}) {
      copy(fmt::format("comparisons/identical/a-{}.json.gz", 1 + (number++ % 5)),
           run + "/run.json.gz");
    }
  }
}

TEST(Manual, HasOnlyExamplesThatWork) {
  const std::set<std::string> all = examples();
  ASSERT_GT(all.size(), 30U);
  for (const std::string& example : all) {
    const Scratch scratch;
    lay_out_inputs(scratch.path(), example);
    if (example.contains("-o out")) {
      fs::remove_all(scratch / "out");
    }
    const Outcome outcome =
        run_program({"env", "-C", scratch / "", "CUDA_VISIBLE_DEVICES=", "RANK=0", "WORLD_SIZE=1",
                     "sh", "-c", shell_words({built_program("tailwave")}) + ' ' + example});
    // Those that measure get as far as needing a GPU, the user's hotspot or the user's workload.
    const std::regex lacking("no GPU|never occurred|no main loop|no workload file");
    EXPECT_TRUE(outcome.status == 0 || std::regex_search(outcome.err, lacking)) << example << '\n'
                                                                                << outcome.err;
  }
}

TEST(Manual, HasEveryOptionAndEveryHelpHasAnExample) {
  const std::string text = manual();
  for (const std::string& command : commands) {
    EXPECT_THAT(help(command), ContainsRegex("Example.*tailwave " + command));
    for (const std::string& option : matches(help(command), R"(^ +(?:-\w, *)?(--[a-z-]+))")) {
      EXPECT_TRUE(text.contains(option)) << command << ' ' << option;
    }
  }
}

TEST(Manual, HasEveryColumn) {
  const Scratch scratch;
  const std::string runs = test_data("comparisons/identical");
  run_tailwave({"report", source / "reports/four-sorts", "-o", scratch / "run"});
  run_tailwave({"report", source / "reports/costs", "-o", scratch / "costs"});
  run_tailwave({"report", runs, "-o", scratch / "history"});
  run_tailwave({"compare", runs, runs + "/a-1.json.gz", "-o", scratch / "compare"});
  run_tailwave({"analyze", test_data("causes/one-stream.sqlite"), "-o", scratch / "analyze"});
  const std::set<std::string> named = matches(manual(), "`([a-z0-9_]+)`");
  int tables = 0;
  for (const fs::path& file : fs::recursive_directory_iterator(scratch.path())) {
    if (file.extension() == ".csv") {
      ++tables;
      const std::string text = read_file(file);
      for (const std::string& column : matches(text.substr(0, text.find('\n')), "([a-z0-9_]+)")) {
        EXPECT_TRUE(named.contains(column)) << file.filename() << ": " << column;
      }
    }
  }
  EXPECT_EQ(tables, 11);
}

TEST(Manual, LinksOnlyToFilesThatExist) {
  for (const fs::path& page : pages()) {
    for (const std::string& link : matches(read_file(page), R"(\]\(([^)#:]+)[)#])")) {
      EXPECT_TRUE(exists(page.parent_path() / link)) << page << ": " << link;
    }
  }
}

}  // namespace
}  // namespace tailwave::testing
