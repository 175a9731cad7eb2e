#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace tailwave {

/// Valid UTF-8 on one line: bad bytes become U+FFFD and control characters become spaces.
std::string printable(std::string_view bytes);

/// UTF-8 text cut to `characters`, the last of them an ellipsis.
std::string abridged(std::string_view text, std::size_t characters);

/// Printable, and fit to stand in an XML element or a double-quoted attribute.
std::string xml_text(std::string_view raw);

/// Whether a name is the pattern itself, or matches it as a shell pattern.
bool name_matches(const std::string& pattern, const std::string& name);

std::vector<std::string> split(std::string_view text, char separator);

/// The words as a shell would need them typed.
std::string shell_words(const std::vector<std::string>& words);

}  // namespace tailwave
