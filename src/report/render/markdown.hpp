#pragma once

#include <string>
#include <string_view>
#include <vector>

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
  void code(std::string_view line);
  /// `path` is one of tailwave's own file names, here and in link().
  void image(std::string_view description, std::string_view path);
  void link(std::string_view text, std::string_view path);

  const std::string& text() const { return text_; }

 private:
  void block(std::string_view markdown);

  std::string text_;
};

}  // namespace tailwave
