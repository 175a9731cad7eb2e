#include "trace/kernel_name.hpp"

#include <boost/algorithm/string/erase.hpp>
#include <boost/core/demangle.hpp>

#include "base/text.hpp"

namespace tailwave {
namespace {

constexpr std::size_t longest_name = 60;

std::string_view after_last(std::string_view text, std::string_view mark) {
  const std::size_t found = text.rfind(mark);
  return found == std::string_view::npos ? text : text.substr(found + mark.size());
}

/// `arguments` follow the opening bracket. Built-in types have neither a scope nor a capital, and
/// tuning policies say nothing of the work.
std::string_view first_class(std::string_view arguments) {
  int depth = 0;
  std::size_t begin = 0;
  for (std::size_t i = 0; i < arguments.size() && depth >= 0; ++i) {
    const char c = arguments[i];
    if (depth == 0 && (c == ',' || c == '>')) {
      const std::string_view argument = arguments.substr(begin, i - begin);
      const std::string_view path =
          after_last(argument.substr(0, argument.find_first_of("<(*")), " ");
      const std::string_view word = after_last(path, "::");
      if (!word.empty() &&
          (path != word || word.size() > 12 || (word[0] >= 'A' && word[0] <= 'Z')) &&
          !path.starts_with("std::") && !path.contains("olicy")) {
        return word;
      }
      begin = i + 1;
    }
    depth += c == '<' || c == '(' ? 1 : 0;
    depth -= c == '>' || c == ')' ? 1 : 0;
  }
  return {};
}

}  // namespace

std::string demangled(const std::string& symbol) {
  // The demangler would read an extern "C" kernel called "f" as the type float.
  return symbol.starts_with("_Z") ? boost::core::demangle(symbol.c_str()) : symbol;
}

std::string short_kernel_name(std::string_view name) {
  std::string whole(name);
  boost::erase_all(whole, "(anonymous namespace)::");
  boost::erase_all(whole, "<unnamed>::");
  std::string_view text = whole;
  if (text.starts_with("std::enable_if<") && text.contains("::type ")) {
    text.remove_prefix(text.find("::type "));
  }
  const std::size_t bracket = text.find_first_of("<(");
  const std::string_view function = after_last(after_last(text.substr(0, bracket), " "), "::");
  if (function.empty() || (bracket == std::string_view::npos && text.find("::") == bracket)) {
    return abridged(name, longest_name);
  }
  const bool templated = bracket != std::string_view::npos && text[bracket] == '<';
  const std::string_view hint = templated ? first_class(text.substr(bracket + 1)) : "";
  std::string brief(function);
  if (!hint.empty()) {
    brief.append("<").append(hint).append(">");
  }
  return abridged(brief, longest_name);
}

}  // namespace tailwave
