#pragma once

#include <concepts>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace tailwave {

/// One value of a table. An empty one means unknown.
// NOLINTBEGIN(bugprone-forwarding-reference-overload): cells are written as plain values.
struct Cell {
  std::variant<std::monostate, std::int64_t, double, std::string> value;

  Cell() = default;
  Cell(std::nullopt_t /*unknown*/) {}
  Cell(std::integral auto number) : value(static_cast<std::int64_t>(number)) {}
  Cell(double number) : value(number) {}
  Cell(std::string text) : value(std::move(text)) {}
  Cell(std::string_view text) : value(std::string(text)) {}
  Cell(const char* text) : value(std::string(text)) {}
  template <class T>
  Cell(const std::optional<T>& known) : Cell(known ? Cell(*known) : Cell()) {}
};
// NOLINTEND(bugprone-forwarding-reference-overload)

/// How people see a column. CSV always holds the plain value.
enum class Style : std::uint8_t { text, number, speedup, share, nanoseconds, microseconds, bytes };

struct Column {
  std::string name;   ///< The CSV header. Empty: for people only.
  std::string title;  ///< The Markdown and terminal header. Empty: for CSV only.
  Style style = Style::text;
};

/// Feeds the terminal, Markdown and CSV.
struct Table {
  std::vector<Column> columns;
  std::vector<std::vector<Cell>> rows;
};

/// A column together with how its value is read from a row.
template <class Row>
struct Field {
  std::string name;
  std::string title;
  Style style;
  std::function<Cell(const Row&)> value;
};

/// Adds columns that read a part of each row.
template <class Row, class Part>
void add_fields(std::vector<Field<Row>>& fields, const std::vector<Field<Part>>& more, auto part) {
  for (const auto& [name, title, style, read] : more) {
    fields.push_back({name, title, style,
                      [=, value = read](const Row& row) { return value(std::invoke(part, row)); }});
  }
}

template <class Row>
Table tabulate(const std::vector<Row>& rows, const std::vector<Field<Row>>& fields) {
  Table table;
  for (const Field<Row>& field : fields) {
    table.columns.push_back({field.name, field.title, field.style});
  }
  for (const Row& row : rows) {
    std::vector<Cell>& cells = table.rows.emplace_back();
    cells.reserve(fields.size());
    for (const Field<Row>& field : fields) {
      cells.push_back(field.value(row));
    }
  }
  return table;
}

/// A cell as people read it, such as "1.23x" or "412 µs".
std::string display(const Cell& cell, Style style);

/// The columns that have a title and at least one value, with every cell displayed.
struct DisplayedTable {
  std::vector<Column> columns;
  std::vector<std::vector<std::string>> rows;
};
DisplayedTable display(const Table& table);

}  // namespace tailwave
