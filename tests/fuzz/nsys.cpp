#include <fmt/format.h>
#include <fmt/ranges.h>
#include <sqlite3.h>

#include <boost/algorithm/string/replace.hpp>
#include <boost/algorithm/string/split.hpp>
#include <span>
#include <vector>

#include "fuzz/support.hpp"

namespace {

using Words = std::vector<std::string>;

Words split(std::string_view text, char separator) {
  Words words;
  boost::split(words, text, [=](char c) { return c == separator; });
  return words;
}

std::string quoted_list(std::span<const std::string> words, const char* when_empty) {
  Words texts;
  for (const std::string& word : words) {
    texts.push_back(word.empty() ? when_empty
                                 : "'" + boost::replace_all_copy(word, "'", "''") + "'");
  }
  return fmt::to_string(fmt::join(texts, ","));
}

}  // namespace

/// SQLite has fuzzers of its own, so this one changes the tables and not their bytes. A line is
/// either `#table,column,...`, or a row of the table before it.
void tailwave::fuzz::try_input(std::string_view bytes) {
  const std::filesystem::path& path = stored("");
  sqlite3* database = nullptr;
  sqlite3_open(path.c_str(), &database);
  const auto run = [&](const std::string& sql) {
    sqlite3_exec(database, sql.c_str(), nullptr, nullptr, nullptr);
  };
  run("pragma page_size = 512; pragma journal_mode = off; pragma synchronous = off; begin");
  std::string table;
  for (const std::string& line : split(bytes, '\n')) {
    if (line.starts_with('#')) {
      const Words words = split(line.substr(1), ',');
      table = quoted_list({words.data(), 1}, "t");
      const std::string columns = quoted_list(std::span(words).subspan(1), "c");
      run(fmt::format("create table {} ({} integer)", table,
                      boost::replace_all_copy(columns, ",", " integer,")));
    } else {
      run(fmt::format("insert into {} values ({})", table, quoted_list(split(line, ','), "null")));
    }
  }
  run("commit");
  sqlite3_close(database);
  analyze(path, bytes);
}
