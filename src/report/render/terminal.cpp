#include "report/render/terminal.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string/trim.hpp>
#include <sstream>

#include "base/text.hpp"

namespace tailwave {
namespace {

std::size_t characters(std::string_view utf8) {
  return std::ranges::count_if(utf8, [](char byte) { return (byte & 0xc0) != 0x80; });
}

}  // namespace

std::string to_terminal(const Table& table) {
  DisplayedTable shown = display(table);
  if (shown.columns.empty()) {
    return {};
  }
  std::vector<std::string>& header = *shown.rows.emplace(shown.rows.begin());
  for (const Column& column : shown.columns) {
    header.push_back(column.title);
  }
  std::vector<std::size_t> widths(shown.columns.size());
  for (const std::vector<std::string>& row : shown.rows) {
    for (std::size_t c = 0; c < row.size(); ++c) {
      widths[c] = std::max(widths[c], characters(row[c]));
    }
  }
  std::string text;
  for (const std::vector<std::string>& row : shown.rows) {
    std::string line;
    for (std::size_t c = 0; c < row.size(); ++c) {
      line += shown.columns[c].style == Style::text ? fmt::format("  {:<{}}", row[c], widths[c])
                                                    : fmt::format("  {:>{}}", row[c], widths[c]);
    }
    text += boost::trim_right_copy(line) + '\n';
  }
  return text;
}

std::string wrapped(std::string_view text, int indent) {
  constexpr std::size_t width = 100;
  const std::string margin(indent, ' ');
  std::istringstream words(printable(text));
  std::string done;
  std::string line;
  for (std::string word; words >> word;) {
    if (!line.empty() && indent + characters(line) + 1 + characters(word) > width) {
      done += fmt::format("{}{}\n", margin, line);
      line.clear();
    }
    line += line.empty() ? word : ' ' + word;
  }
  return fmt::format("{}{}{}\n", done, margin, line);
}

}  // namespace tailwave
