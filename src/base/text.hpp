#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace tailwave {

/// Valid UTF-8 on one line: bad bytes become U+FFFD and control characters become spaces.
std::string printable(std::string_view bytes);

/// The words as a shell would need them typed.
std::string shell_words(const std::vector<std::string>& words);

}  // namespace tailwave
