#pragma once

#include <cstdint>
#include <exception>
#include <filesystem>
#include <functional>
#include <initializer_list>
#include <map>
#include <memory>
#include <set>
#include <string>
#include <string_view>

struct sqlite3;
struct sqlite3_value;

namespace tailwave {

/// The selected columns of one row. It lasts for one visit.
class DatabaseRow {
 public:
  explicit DatabaseRow(sqlite3_value** values) : values_(values) {}

  bool is_null(int column) const;
  std::int64_t number(int column) const;  ///< 0 for null.
  int small(int column) const;  ///< Held within 2^25 of 0, so that sums and small multiples fit.
  std::string_view text(int column) const;

 private:
  sqlite3_value** values_;
};

/// An SQLite file, opened so that nothing is written to it or beside it. Throws InputError.
class Database {
 public:
  using Visitor = std::function<void(const DatabaseRow&)>;

  explicit Database(const std::filesystem::path& path);
  Database(const Database&) = delete;
  Database& operator=(const Database&) = delete;

  /// A table that is missing has no rows, and a column that is missing is null. "a|b" names a
  /// column that has had two names. All arguments are tailwave's own text, never a user's.
  /// `visit` may read other tables.
  void for_each(std::string_view table, std::initializer_list<std::string_view> columns,
                const Visitor& visit, std::string_view condition = "1");

  bool has(std::string_view table);
  std::size_t rows(std::string_view table);

 private:
  struct Closer {
    void operator()(sqlite3* database) const;
  };

  void scan(const std::string& columns, const std::string& source, const Visitor& visit);
  const std::set<std::string, std::less<>>& columns_of(std::string_view table);

  std::unique_ptr<sqlite3, Closer> database_;
  std::map<std::string, std::set<std::string, std::less<>>, std::less<>> columns_;
  const Visitor* visitor_ = nullptr;
  std::exception_ptr failure_;  ///< From the visitor: it cannot pass through SQLite.
};

}  // namespace tailwave
