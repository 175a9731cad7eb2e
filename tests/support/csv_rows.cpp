#include "support/csv_rows.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <stdexcept>

#include "support/program.hpp"

namespace tailwave::testing {

std::vector<CsvRow> parse_csv(std::string_view text) {
  std::vector<std::vector<std::string>> lines{{""}};
  bool quoted = false;
  char previous = 0;
  for (const char c : text) {
    if (c == '"') {
      quoted = !quoted;
      lines.back().back() += quoted && previous == '"' ? "\"" : "";
    } else if (!quoted && c == ',') {
      lines.back().emplace_back();
    } else if (!quoted && c == '\n') {
      lines.push_back({""});
    } else if (quoted || c != '\r') {
      lines.back().back() += c;
    }
    previous = c;
  }
  lines.pop_back();

  std::vector<CsvRow> rows;
  for (std::size_t i = 1; i < lines.size(); ++i) {
    if (lines[i].size() != lines[0].size()) {
      throw std::runtime_error(fmt::format("CSV line {} and the header differ in length", i + 1));
    }
    CsvRow& row = rows.emplace_back();
    for (std::size_t c = 0; c < lines[0].size(); ++c) {
      row[lines[0][c]] = lines[i][c];
    }
  }
  return rows;
}

std::vector<CsvRow> read_csv(const std::string& path) { return parse_csv(read_file(path)); }

CsvRow only_row(const std::vector<CsvRow>& rows, const CsvRow& wanted) {
  const auto matches = [&](const CsvRow& row) { return std::ranges::includes(row, wanted); };
  if (const auto count = std::ranges::count_if(rows, matches); count != 1) {
    throw std::runtime_error(fmt::format("{} rows match {}", count, wanted));
  }
  return *std::ranges::find_if(rows, matches);
}

}  // namespace tailwave::testing
