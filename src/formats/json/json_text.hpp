#pragma once

#include "formats/json/json_reader.hpp"
#include "formats/json/json_writer.hpp"

namespace tailwave {

/// One line.
template <class T>
std::string json_text(const T& value) {
  JsonWriter json;
  json.write(value);
  return json.line();
}

/// Throws InputError.
template <class T>
T from_json_text(std::string_view text) {
  T value;
  json::read(json::Document(text), "it", value);
  return value;
}

}  // namespace tailwave
