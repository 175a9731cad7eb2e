#include "report/render/table.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "base/units.hpp"

namespace tailwave {

std::string display(const Cell& cell, Style style) {
  if (std::holds_alternative<std::monostate>(cell.value)) {
    return {};
  }
  if (const auto* text = std::get_if<std::string>(&cell.value)) {
    return printable(*text);
  }
  const auto* whole = std::get_if<std::int64_t>(&cell.value);
  const double number = whole ? static_cast<double>(*whole) : std::get<double>(cell.value);
  switch (style) {
    case Style::speedup:
      return format_speedup(number);
    case Style::share:
      return format_share(number);
    case Style::nanoseconds:
      return format_duration(number);
    case Style::microseconds:
      return format_duration(number * 1e3);
    case Style::bytes:
      return format_bytes(number);
    case Style::text:
    case Style::number:
      break;
  }
  return whole ? std::to_string(*whole) : format_number(number);
}

DisplayedTable display(const Table& table) {
  DisplayedTable shown;
  shown.rows.resize(table.rows.size());
  for (std::size_t c = 0; c < table.columns.size(); ++c) {
    const Column& column = table.columns[c];
    if (column.title.empty()) {
      continue;
    }
    std::vector<std::string> cells;
    cells.reserve(table.rows.size());
    for (const std::vector<Cell>& row : table.rows) {
      cells.push_back(display(row[c], column.style));
    }
    if (std::ranges::all_of(cells, &std::string::empty)) {
      continue;
    }
    shown.columns.push_back(column);
    for (std::size_t r = 0; r < cells.size(); ++r) {
      shown.rows[r].push_back(std::move(cells[r]));
    }
  }
  return shown;
}

}  // namespace tailwave
