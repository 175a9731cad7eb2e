#include <gmock/gmock.h>

#include "formats/run/run_json.hpp"
#include "support/analysis.hpp"

namespace tailwave::testing {
namespace {

using ::testing::HasSubstr;

class ConfigFile : public ::testing::Test {
 protected:
  Analysis analyze(const std::string& toml, std::vector<std::string> words = {}) const {
    write_file(scratch / "c.toml", toml);
    words.insert(words.end(), {test_data("causes/healthy.sqlite"), "--config", scratch / "c.toml"});
    return Analysis(words);
  }

  std::string label(const std::string& toml, const std::vector<std::string>& words = {}) const {
    const Analysis analysis = analyze(toml, words);
    return analysis.outcome().status == 0 ? read_run(analysis.folder()).label
                                          : analysis.outcome().err;
  }

  Scratch scratch;
};

TEST_F(ConfigFile, GivesTextAsTomlDefinesIt) {
  EXPECT_EQ(label(R"(label = "PR #123"  # A comment.)"), "PR #123");
  EXPECT_EQ(label(R"(label = "a \"b\" \\ \u00e9, c = [d]")"), R"(a "b" \ é, c = [d])");
  EXPECT_EQ(label(R"(label = 'C:\new')"), R"(C:\new)");
  EXPECT_EQ(label("label = \"\"\"\none \\\n   line\"\"\""), "one line");
}

TEST_F(ConfigFile, GivesNumbersAndDatesAsTheyWereMeant) {
  EXPECT_EQ(label("\uFEFFlabel = 1.10\r\n"), "1.10");
  EXPECT_EQ(label(R"(run = {label = "éé"}
                     analyze = {output = "éé", label = 2.50})"),
            "2.50");
  EXPECT_EQ(label("label = 1_000"), "1000");
  EXPECT_EQ(label("label = 2026-01-05\nforce = true"), "2026-01-05");
}

TEST_F(ConfigFile, GivesEachCommandItsSectionAndYieldsToTheCommandLine) {
  const std::string toml =
      "[run]\nlabel = 'r'\nstreams = [\n 1, # serial\n 4,\n]\n[analyze]\nlabel = 'a'";
  EXPECT_EQ(label(toml), "a");
  EXPECT_EQ(label(toml, {"--label", "typed"}), "typed");
}

TEST_F(ConfigFile, NamesTheLineOfAMistake) {
  for (const char* mistake : {"label = two words", "label = \"open", "force = false", "lable = 'a'",
                              "label = [['a']]", "analyze.label.more = 'a'"}) {
    const Outcome outcome = analyze(std::string("force = true\n") + mistake).outcome();
    EXPECT_EQ(outcome.status, 2) << mistake;
    EXPECT_THAT(outcome.err, HasSubstr("line 2 of the --config file")) << mistake;
  }
}

}  // namespace
}  // namespace tailwave::testing
