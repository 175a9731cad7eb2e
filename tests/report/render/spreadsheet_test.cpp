#include <gmock/gmock.h>

#include <filesystem>

#include "formats/run/run_json.hpp"
#include "report/render/csv.hpp"
#include "support/csv_rows.hpp"
#include "support/made_up_run.hpp"
#include "support/program.hpp"

namespace tailwave::testing {
namespace {

namespace fs = std::filesystem;
using Words = std::vector<std::string>;

TEST(CsvStyles, ChangeNumbersAndLeaveTextAlone) {
  const Table table{.columns = {{"a"}, {"b"}, {"c"}, {"d"}, {"e"}},
                    .rows = {{-1.5, "v1.5", "x=1.5;\"y\",z", "1234e56", {}}}};
  EXPECT_EQ(to_csv(table, CsvStyle::plain),
            "a,b,c,d,e\r\n-1.5,v1.5,\"x=1.5;\"\"y\"\",z\",\"1234e56\",\r\n");
  EXPECT_EQ(to_csv(table, CsvStyle::excel),
            "\uFEFFa,b,c,d,e\r\n-1.5,v1.5,\"x=1.5;\"\"y\"\",z\",\"=\"\"1234e56\"\"\",\r\n");
  EXPECT_EQ(to_csv(table, CsvStyle::excel_semicolon),
            "\uFEFFa;b;c;d;e\r\n-1,5;v1.5;\"x=1.5;\"\"y\"\",z\";\"=\"\"1234e56\"\"\";\r\n");
}

/// Writes every kind of CSV file in this style, and returns their paths.
Words write_all(const Scratch& scratch, const std::string& style) {
  const std::string data = TAILWAVE_SOURCE_DIR "/tests/data/";
  const std::vector<Words> commands = {{"report", scratch / "runs/a"},
                                       {"report", scratch / "runs"},
                                       {"compare", scratch / "runs/a", scratch / "runs/b"},
                                       {"analyze", data + "causes/one-stream.sqlite"}};
  fs::create_directory(scratch / style);
  Words paths;
  for (Words words : commands) {
    const std::string prefix = scratch / (style + '/' + words[0] + '-');
    words.insert(words.end(), {"--csv-style", style, "-o", scratch / "out", "--force"});
    EXPECT_EQ(run_tailwave(words).status, 0);
    for (const auto& entry : fs::directory_iterator(scratch / "out")) {
      const fs::path& file = entry.path();
      if (file.extension() == ".csv") {
        fs::copy(file, paths.emplace_back(prefix + file.filename().string()));
      }
    }
  }
  return paths;
}

/// Calc saves with every text cell quoted. A mark after each opening quote shows them when parsed.
std::vector<CsvRow> with_text_marked(std::string csv) {
  bool quoted = false;
  for (std::size_t i = csv.find('\n'); i < csv.size(); ++i) {
    quoted = quoted != (csv[i] == '"');
    if (quoted && csv[i] == '"' && csv[i - 1] != '"') {
      csv.insert(i + 1, "T");
    }
  }
  return parse_csv(csv);
}

void expect_same_cells(const std::string& plain_path, const std::string& saved_path) {
  const std::vector<CsvRow> plain = read_csv(plain_path);
  const std::vector<CsvRow> typed = with_text_marked(read_file(plain_path));
  const std::vector<CsvRow> saved = with_text_marked(read_file(saved_path));
  ASSERT_EQ(saved.size(), plain.size()) << saved_path;
  for (std::size_t r = 0; r < plain.size(); ++r) {
    for (const auto& [column, value] : plain[r]) {
      const std::string& cell = saved[r].at(column);
      if (value == "true" || value == "false") {
        EXPECT_THAT(cell, ::testing::AnyOf(value == "true" ? "TRUE" : "FALSE", 'T' + value));
      } else if (value.empty() ||
                 typed[r].at(column).find_first_not_of("-.0123456789") != std::string::npos) {
        EXPECT_EQ(cell, value.empty() ? "" : 'T' + value) << saved_path << ' ' << column;
      } else {
        EXPECT_DOUBLE_EQ(std::stod(cell), std::stod(value)) << saved_path << ' ' << column;
      }
    }
  }
}

TEST(LibreOfficeCalc, ReadsNumbersAsNumbersAndNamesAsText) {
  if (run_program({"sh", "-c", "command -v soffice"}).status != 0) {
    GTEST_SKIP() << "no LibreOffice";
  }
  const Scratch scratch;
  tailwave::Run run = made_up_run();
  run.environment.driver = "580.178";
  run.experiments[0].workload = "größe, \"ü\"; 排序";
  for (const auto& [name, label] : {std::pair("a", "0012e45"), {"b", "=1+1"}}) {
    run.label = label;
    write_file(scratch / "runs/" + name + "/run.json", to_json(run));
  }
  // Separator, quote, UTF-8, first line, no column formats, language, and quoted fields as text.
  for (const auto& [style, filter] : {std::pair("plain", "44,34,76,1,,1033,true"),
                                      {"excel", "44,34,76,1,,1033,false"},
                                      {"excel-semicolon", "59,34,76,1,,1031,false"}}) {
    const Words paths = write_all(scratch, style);
    ASSERT_GE(paths.size(), 10U);
    Words words = {"soffice",
                   "--headless",
                   "-env:UserInstallation=file://" + scratch / "profile",
                   std::string("--infilter=CSV:") + filter,
                   "--convert-to",
                   "csv:Text - txt - csv (StarCalc):44,34,76,1,,1033,true,true,true",
                   "--outdir",
                   scratch / "saved"};
    words.insert(words.end(), paths.begin(), paths.end());
    fs::remove_all(scratch / "saved");
    ASSERT_EQ(run_program(words).status, 0);
    for (const std::string& path : paths) {
      const std::string name = fs::path(path).filename();
      expect_same_cells(scratch / ("plain/" + name), scratch / ("saved/" + name));
    }
  }
}

}  // namespace
}  // namespace tailwave::testing
