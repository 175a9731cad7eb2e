#include "base/text.hpp"

#include <fnmatch.h>

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>
#include <boost/algorithm/string/split.hpp>
#include <boost/nowide/utf/convert.hpp>

namespace tailwave {

std::string printable(std::string_view bytes) {
  if (std::ranges::all_of(bytes, [](unsigned char c) { return c >= 0x20 && c < 0x7f; })) {
    return std::string(bytes);
  }
  using boost::nowide::utf::convert_string;
  std::u32string points = convert_string<char32_t>(bytes.begin(), bytes.end());
  std::ranges::replace_if(
      points, [](char32_t c) { return c < 0x20 || (c >= 0x7f && c < 0xa0); }, U' ');
  return convert_string<char>(points.data(), points.data() + points.size());
}

std::string abridged(std::string_view text, std::size_t characters) {
  std::size_t seen = 0;
  std::size_t cut = 0;
  for (std::size_t i = 0; i < text.size(); ++i) {
    if ((text[i] & 0xc0) != 0x80 && ++seen >= characters) {
      if (seen > characters) {
        return std::string(text.substr(0, cut)) + "…";
      }
      cut = i;
    }
  }
  return std::string(text);
}

std::string xml_text(std::string_view raw) {
  std::string text = printable(raw);
  boost::replace_all(text, "&", "&amp;");
  boost::replace_all(text, "<", "&lt;");
  boost::replace_all(text, ">", "&gt;");
  boost::replace_all(text, "\"", "&quot;");
  // The two code points that are valid UTF-8 and still not allowed in XML.
  boost::replace_all(text, "\xef\xbf\xbe", "\uFFFD");
  boost::replace_all(text, "\xef\xbf\xbf", "\uFFFD");
  return text;
}

bool name_matches(const std::string& pattern, const std::string& name) {
  return name == pattern || fnmatch(pattern.c_str(), name.c_str(), 0) == 0;
}

std::vector<std::string> split(std::string_view text, char separator) {
  std::vector<std::string> parts;
  return boost::split(parts, text, [=](char c) { return c == separator; });
}

std::string shell_words(const std::vector<std::string>& words) {
  constexpr std::string_view plain =
      "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=.,:/%@";
  std::string line;
  for (const std::string& word : words) {
    line += line.empty() ? "" : " ";
    if (!word.empty() && word.find_first_not_of(plain) == std::string::npos) {
      line += word;
    } else {
      line += "'" + boost::replace_all_copy(word, "'", "'\\''") + "'";
    }
  }
  return line;
}

}  // namespace tailwave
