#include "formats/nsys/database.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <sqlite3.h>

#include <algorithm>
#include <array>
#include <boost/endian/conversion.hpp>
#include <fstream>
#include <utility>
#include <vector>

#include "tailwave/error.hpp"

namespace tailwave {
namespace {

[[noreturn]] void fail(sqlite3* database) {
  throw InputError(fmt::format("cannot read the SQLite file: {}", sqlite3_errmsg(database)));
}

/// SQLite itself reads a short last page as zeros, and gives no offset.
void check_length(const std::filesystem::path& path) {
  std::array<unsigned char, 100> header{};
  std::ifstream(path, std::ios::binary).read(reinterpret_cast<char*>(header.data()), header.size());
  const std::uintmax_t page = boost::endian::load_big_u16(&header[16]);
  const std::uintmax_t whole = std::max<std::uintmax_t>(
      header.size(), (page == 1 ? 65536 : page) * boost::endian::load_big_u32(&header[28]));
  if (const std::uintmax_t size = std::filesystem::file_size(path); size < whole) {
    throw InputError(fmt::format(
        "at byte {}: the SQLite file is truncated; it should have {} bytes", size, whole));
  }
}

std::string immutable_uri(const std::filesystem::path& path) {
  std::string uri = "file:";
  for (const char c : path.string()) {
    uri += fmt::format("%{:02x}", static_cast<unsigned char>(c));
  }
  return uri + "?immutable=1";
}

}  // namespace

bool DatabaseRow::is_null(int column) const {
  return sqlite3_value_type(values_[column]) == SQLITE_NULL;
}

std::int64_t DatabaseRow::number(int column) const { return sqlite3_value_int64(values_[column]); }

int DatabaseRow::small(int column) const {
  return static_cast<int>(std::clamp<std::int64_t>(number(column), -(1 << 25), 1 << 25));
}

std::string_view DatabaseRow::text(int column) const {
  const auto* bytes = reinterpret_cast<const char*>(sqlite3_value_text(values_[column]));
  return {bytes, static_cast<std::size_t>(sqlite3_value_bytes(values_[column]))};
}

void Database::Closer::operator()(sqlite3* database) const { sqlite3_close_v2(database); }

Database::Database(const std::filesystem::path& path) {
  check_length(path);
  sqlite3* database = nullptr;
  const int status =
      sqlite3_open_v2(immutable_uri(path).c_str(), &database,
                      SQLITE_OPEN_READONLY | SQLITE_OPEN_URI | SQLITE_OPEN_NOMUTEX, nullptr);
  database_.reset(database);
  // Rows reach the visitor as the arguments of an aggregate function, which costs far less than
  // stepping a query and asking for each column.
  const auto step = [](sqlite3_context* context, int /*count*/, sqlite3_value** values) {
    auto& self = *static_cast<Database*>(sqlite3_user_data(context));
    try {
      (*self.visitor_)(DatabaseRow(values));
    } catch (...) {
      self.failure_ = std::current_exception();
      sqlite3_result_error_code(context, SQLITE_ABORT);
    }
  };
  // A view can compute rows without end, and an export has none that is read.
  if (status != SQLITE_OK ||
      sqlite3_db_config(database, SQLITE_DBCONFIG_ENABLE_VIEW, 0, nullptr) != SQLITE_OK ||
      sqlite3_create_function(database, "visit", -1, SQLITE_UTF8 | SQLITE_DIRECTONLY, this, nullptr,
                              step, [](sqlite3_context* /*context*/) {}) != SQLITE_OK) {
    fail(database);
  }
}

void Database::scan(const std::string& columns, const std::string& source, const Visitor& visit) {
  const std::string sql = fmt::format("select visit({}) from {}", columns, source);
  const Visitor* outer = std::exchange(visitor_, &visit);
  const int status = sqlite3_exec(database_.get(), sql.c_str(), nullptr, nullptr, nullptr);
  visitor_ = outer;
  if (failure_) {
    std::rethrow_exception(std::exchange(failure_, nullptr));
  }
  if (status != SQLITE_OK) {
    fail(database_.get());
  }
}

const std::set<std::string, std::less<>>& Database::columns_of(std::string_view table) {
  const auto [entry, added] = columns_.try_emplace(std::string(table));
  auto& names = entry->second;
  if (added) {
    scan("name", fmt::format("pragma_table_info('{}')", table),
         [&](const DatabaseRow& row) { names.emplace(row.text(0)); });
  }
  return names;
}

bool Database::has(std::string_view table) { return !columns_of(table).empty(); }

std::size_t Database::rows(std::string_view table) {
  std::size_t count = 0;
  if (has(table)) {
    scan("n", fmt::format("(select count(*) as n from {})", table),
         [&](const DatabaseRow& row) { count = row.number(0); });
  }
  return count;
}

void Database::for_each(std::string_view table, std::initializer_list<std::string_view> columns,
                        const Visitor& visit, std::string_view condition) {
  const auto& present = columns_of(table);
  std::vector<std::string> chosen;
  for (const std::string_view column : columns) {
    const std::string_view first = column.substr(0, column.find('|'));
    const std::string_view name =
        present.contains(first) ? first : column.substr(column.find('|') + 1);
    chosen.push_back(present.contains(name) ? fmt::format("[{}]", name) : "null");
  }
  if (!present.empty()) {
    scan(fmt::format("{}", fmt::join(chosen, ",")), fmt::format("{} where {}", table, condition),
         visit);
  }
}

}  // namespace tailwave
