#pragma once

#include <cstring>
#include <string>
#include <string_view>

#include "formats/json/json_stream.hpp"

// Kineto prints its JSON as text, and some versions get it wrong. Valid JSON is never changed here.
namespace tailwave {

/// Call after a key. Spells C's `inf` and `nan` as the parser knows them. Inline, for it runs for
/// every key.
inline void repair_number(JsonStream& stream) {
  constexpr std::size_t most = std::string_view(": -inf").size();
  const std::span<char> text = stream.ahead(most);
  if (text.size() < most) {
    return;
  }
  char* value = text.data() + (text[1] == ' ' ? 2 : 1);
  value += *value == '-' ? 1 : 0;
  if (std::memcmp(value, "inf", 3) == 0) {
    value[0] = 'I';
  } else if (std::memcmp(value, "nan", 3) == 0) {
    value[0] = value[2] = 'N';
  }
}

/// Call after an event's name. If an unescaped quote ended it early, as in `"f("x")"`, takes the
/// rest of the name from the stream and returns it.
std::string rest_of_name(JsonStream& stream);

}  // namespace tailwave
