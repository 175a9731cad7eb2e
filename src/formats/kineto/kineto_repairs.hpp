#pragma once

#include <string>

#include "formats/json/json_stream.hpp"

// Kineto prints its JSON as text, and some versions get it wrong. Valid JSON is never changed here.
namespace tailwave {

/// Call after a key. Spells C's `inf` and `nan` as the parser knows them.
void repair_number(JsonStream& stream);

/// Call after an event's name. If an unescaped quote ended it early, as in `"f("x")"`, takes the
/// rest of the name from the stream and returns it.
std::string rest_of_name(JsonStream& stream);

}  // namespace tailwave
