#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace tailwave::testing {

using CsvRow = std::map<std::string, std::string>;

/// The rows of RFC 4180 text, by column name. Throws if a row and the header differ in length.
std::vector<CsvRow> parse_csv(std::string_view text);
std::vector<CsvRow> read_csv(const std::string& path);

/// The only row that has all these values. Throws if there is none, or more than one.
CsvRow only_row(const std::vector<CsvRow>& rows, const CsvRow& wanted);

inline double number(const CsvRow& row, const std::string& column) {
  return std::stod(row.at(column));
}

}  // namespace tailwave::testing
