#include "formats/run/run_json.hpp"

#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include <boost/algorithm/string/replace.hpp>
#include <regex>

#include "report/run/run_report.hpp"
#include "support/made_up_run.hpp"

namespace tailwave {
namespace {

using ::testing::HasSubstr;
using testing::made_up_run;
using ::testing::ThrowsMessage;

void expect_refusal(const std::string& text, const char* cause) {
  EXPECT_THAT([&] { parse_run(text); }, ThrowsMessage<InputError>(HasSubstr(cause)));
}

std::string edited(const char* from, const char* to) {
  return boost::replace_first_copy(to_json(made_up_run()), from, to);
}

TEST(RunJson, ComesBackWhole) {
  tailwave::Run run = made_up_run();
  run.label = "größe \"1\" \\";
  run.min_gain = 0.1 + 0.2;
  EXPECT_EQ(parse_run(to_json(run)), run);
}

TEST(RunJson, KeepsAWorkloadsLoopOfQueries) {
  tailwave::Run run = made_up_run();
  Trace& records = *run.experiments[0].rows[2].records;
  records.threads = {{}};
  records.calls = {{.start = 1, .end = 60'000, .kind = CallKind::poll}};
  EXPECT_EQ(parse_run(to_json(run)), run);
}

TEST(RunJson, OpensAfterAnEditorSavedIt) {
  EXPECT_EQ(parse_run("\uFEFF" + edited(",", ",\r\n")), made_up_run());
}

TEST(RunJson, NamesWhatIsWrong) {
  expect_refusal(to_json(made_up_run()).substr(0, 500), "at byte 500");
  expect_refusal(std::string(1'000'000, '['), "damaged");
  expect_refusal(R"({"traceEvents": []})", "tailwave analyze");
  expect_refusal(edited(R"("version":1)", R"("version":2)"), "format version 2");
  expect_refusal(edited(R"("tasks":4)", R"("tasks":"4")"), R"("tasks" is not a whole number)");
  expect_refusal(edited(R"("samples_ns":[)", R"("samples_ns":[-1,)"), "samples_ns");
  expect_refusal(edited(R"("kernel",0,0)", R"("kernel",9,0)"), "refers to something missing");
}

RC_GTEST_PROP(RunJson, RendersOrIsRefusedWhateverNumberIsDamaged, ()) {
  std::string text = to_json(made_up_run());
  const std::size_t digit = text.find_first_of(
      "0123456789", *rc::gen::resize(100, rc::gen::inRange<std::size_t>(0, text.size() - 50)));
  text.replace(digit, 1, *rc::gen::element<std::string>("0", "-1", "7", "99999999"));
  try {
    RC_ASSERT(render_run(parse_run(text), CsvStyle::plain).files.back().path == "report.md");
  } catch (const InputError& error) {
    RC_ASSERT(std::string(error.what()).starts_with("it "));
  }
}

TEST(RunJson, ReadsWholeNumbersThatAnotherToolWroteWithAPoint) {
  const tailwave::Run run = testing::made_up_run();
  const auto with_decimals = [&](const char* format) {
    return std::regex_replace(to_json(run), std::regex(R"re(("(?:version|tasks)":\d+))re"), format);
  };
  EXPECT_NE(with_decimals("$1.0"), to_json(run));
  EXPECT_TRUE(parse_run(with_decimals("$1.0")) == run);
  EXPECT_THROW(parse_run(with_decimals("$1.5")), InputError);
}

}  // namespace
}  // namespace tailwave
