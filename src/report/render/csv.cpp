#include "report/render/csv.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>
#include <charconv>
#include <cmath>

#include "base/text.hpp"

namespace tailwave {
namespace {

bool starts_like_a_number(std::string_view text) {
  return !text.empty() && ((text[0] >= '0' && text[0] <= '9') || text[0] == '.');
}

struct FieldWriter {
  std::string* csv;
  CsvStyle style;

  void operator()(std::monostate /*unknown*/) const {}

  void operator()(std::int64_t number) const { *csv += fmt::format_int(number).c_str(); }

  void operator()(double number) const {
    if (!std::isfinite(number)) {
      return;
    }
    std::array<char, 320> buffer;
    char* const end =
        std::to_chars(buffer.begin(), buffer.end(), number, std::chars_format::fixed, 6).ptr;
    std::string_view digits(buffer.data(), end);
    digits = digits.substr(0, digits.find_last_not_of('0') + 1);
    digits = digits.substr(0, digits.find_last_not_of('.') + 1);
    std::replace(buffer.data(), end, '.', style == CsvStyle::excel_semicolon ? ',' : '.');
    *csv += digits == "-0" ? "0" : digits;
  }

  void operator()(const std::string& raw) const {
    std::string text = printable(raw);
    const std::size_t first = text.find_first_not_of(' ');
    if (first != std::string::npos && std::string_view("=+-@").find(text[first]) < 4) {
      text.insert(0, 1, '\'');
    }
    // Semicolons too: spreadsheets in many locales split on them.
    const auto special = [](char c) { return c == '"' || c == ',' || c == ';'; };
    if (!starts_like_a_number(text) && std::ranges::none_of(text, special)) {
      *csv += text;
      return;
    }
    // Excel makes a number or a date of a commit such as 1234e56, quoted or not.
    if (style != CsvStyle::plain && starts_like_a_number(text) &&
        text.find_first_not_of("0123456789.,eE+-/:%") == std::string::npos) {
      text = fmt::format(R"(="{}")", text);
    }
    boost::replace_all(text, "\"", "\"\"");
    csv->append(1, '"').append(text).append(1, '"');
  }
};

}  // namespace

std::string to_csv(const Table& table, CsvStyle style) {
  std::string csv = style == CsvStyle::plain ? "" : "\uFEFF";
  const auto write_line = [&](const auto& write_field) {
    const char* separator = "";
    for (std::size_t c = 0; c < table.columns.size(); ++c) {
      if (!table.columns[c].name.empty()) {
        csv += separator;
        write_field(c);
        separator = style == CsvStyle::excel_semicolon ? ";" : ",";
      }
    }
    csv += "\r\n";
  };
  write_line([&](std::size_t c) { csv += table.columns[c].name; });
  for (const std::vector<Cell>& row : table.rows) {
    write_line([&](std::size_t c) { std::visit(FieldWriter{&csv, style}, row[c].value); });
  }
  return csv;
}

}  // namespace tailwave
