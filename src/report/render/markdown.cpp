#include "report/render/markdown.hpp"

#include <fmt/format.h>

#include <boost/algorithm/string/trim.hpp>
#include <cctype>

#include "base/text.hpp"

namespace tailwave {
namespace {

bool alphanumeric(char c) { return std::isalnum(static_cast<unsigned char>(c)) != 0; }

std::string inline_text(std::string_view raw) {
  const std::string text = boost::trim_copy(printable(raw));
  std::string escaped;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const char c = text[i];
    // An underscore inside a word is never emphasis, and names are full of them.
    const bool in_word =
        c == '_' && i > 0 && alphanumeric(text[i - 1]) && alphanumeric(text[i + 1]);
    if (!in_word && std::string_view("\\`*_[]<>|&~$#").contains(c)) {
      escaped += '\\';
    }
    escaped += c;
  }
  return escaped;
}

/// At the start of a block, "- ", "+ " and "1. " open a list too.
std::string block_text(std::string_view raw) {
  std::string text = inline_text(raw);
  const std::size_t mark = text.find_first_not_of("0123456789");
  if (mark == 0 ? text[0] == '-' || text[0] == '+'
                : mark != std::string::npos && (text[mark] == '.' || text[mark] == ')') &&
                      !alphanumeric(text[mark + 1])) {
    text.insert(mark, 1, '\\');
  }
  return text;
}

}  // namespace

void Markdown::block(std::string_view markdown) {
  text_ += text_.empty() ? "" : "\n";
  text_ += markdown;
  text_ += markdown.ends_with('\n') ? "" : "\n";
}

void Markdown::heading(int level, std::string_view text) {
  block(fmt::format("{} {}", std::string(level, '#'), inline_text(text)));
}

void Markdown::paragraph(std::string_view text) { block(block_text(text)); }

void Markdown::paragraph(std::string_view lead, std::string_view text) {
  block(fmt::format("**{}** {}", inline_text(lead), inline_text(text)));
}

void Markdown::bullets(const std::vector<std::string>& items) {
  std::string list;
  for (const std::string& item : items) {
    list += fmt::format("- {}\n", block_text(item));
  }
  if (!list.empty()) {
    block(list);
  }
}

void Markdown::table(const Table& rows) {
  const DisplayedTable shown = display(rows);
  if (shown.columns.empty()) {
    return;
  }
  std::string header = "|";
  std::string rule = "|";
  for (const Column& column : shown.columns) {
    header += fmt::format(" {} |", inline_text(column.title));
    rule += column.style == Style::text ? "---|" : "--:|";
  }
  std::string lines = fmt::format("{}\n{}\n", header, rule);
  for (const std::vector<std::string>& row : shown.rows) {
    lines += '|';
    for (const std::string& cell : row) {
      lines += fmt::format(" {} |", inline_text(cell));
    }
    lines += '\n';
  }
  block(lines);
}

// An indented block has no fence that its text could close.
void Markdown::code(const std::vector<std::string>& lines) {
  std::string indented;
  for (const std::string& line : lines) {
    indented += line.empty() ? "\n" : "    " + printable(line) + '\n';
  }
  block(indented);
}

void Markdown::picture(std::string_view description, const std::string& path, std::string svg) {
  block(fmt::format("![{}]({})", inline_text(description), path));
  pictures_.push_back({path, std::move(svg)});
}

Report Markdown::finish(Report report) && {
  std::ranges::move(pictures_, std::back_inserter(report.files));
  report.files.push_back({"report.md", std::move(text_)});
  return report;
}

}  // namespace tailwave
