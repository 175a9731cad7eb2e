#include "report/csv.hpp"

#include <fmt/format.h>

#include <boost/algorithm/string/replace.hpp>
#include <cmath>

#include "base/text.hpp"

namespace tailwave {
namespace {

struct FieldWriter {
  std::string operator()(std::monostate /*unknown*/) const { return {}; }

  std::string operator()(std::int64_t number) const { return fmt::to_string(number); }

  std::string operator()(double number) const {
    if (!std::isfinite(number)) {
      return {};
    }
    std::string digits = fmt::format("{:.6f}", number);
    digits.erase(digits.find_last_not_of('0') + 1);
    digits.erase(digits.find_last_not_of('.') + 1);
    return digits == "-0" ? "0" : digits;
  }

  std::string operator()(const std::string& raw) const {
    std::string text = printable(raw);
    const std::size_t first = text.find_first_not_of(' ');
    if (first != std::string::npos && text.find_first_of("=+-@") == first) {
      text.insert(0, 1, '\'');
    }
    // Semicolons too: spreadsheets in many locales split on them.
    if (text.find_first_of("\",;") == std::string::npos) {
      return text;
    }
    return '"' + boost::replace_all_copy(text, "\"", "\"\"") + '"';
  }
};

}  // namespace

std::string to_csv(const Table& table) {
  std::string csv;
  const auto write_line = [&](const auto& field_of) {
    const char* separator = "";
    for (std::size_t c = 0; c < table.columns.size(); ++c) {
      if (!table.columns[c].name.empty()) {
        csv += separator;
        csv += field_of(c);
        separator = ",";
      }
    }
    csv += "\r\n";
  };
  write_line([&](std::size_t c) { return table.columns[c].name; });
  for (const std::vector<Cell>& row : table.rows) {
    write_line([&](std::size_t c) { return std::visit(FieldWriter{}, row[c].value); });
  }
  return csv;
}

}  // namespace tailwave
