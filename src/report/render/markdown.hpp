#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "report/render/report.hpp"
#include "report/render/table.hpp"

namespace tailwave {

/// Builds a Markdown page. All text is taken literally, so a name can never become markup.
class Markdown {
 public:
  void heading(int level, std::string_view text);
  void paragraph(std::string_view text);
  /// A paragraph that opens in bold.
  void paragraph(std::string_view lead, std::string_view text);
  void bullets(const std::vector<std::string>& items);
  void table(const Table& rows);
  void code(std::string_view line) { code(std::vector{std::string(line)}); }
  void code(const std::vector<std::string>& lines);
  /// Shows a picture, and keeps it under `path`, which is one of tailwave's own file names.
  void picture(std::string_view description, const std::string& path, std::string svg);

  const std::string& text() const { return text_; }
  std::size_t pictures() const { return pictures_.size(); }
  /// Gives the report the pictures, and then this page as report.md.
  Report finish(Report report) &&;

 private:
  void block(std::string_view markdown);

  std::string text_;
  std::vector<File> pictures_;
};

}  // namespace tailwave
