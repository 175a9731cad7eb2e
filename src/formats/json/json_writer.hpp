#pragma once

#include <rapidjson/stringbuffer.h>
#include <rapidjson/writer.h>

#include <concepts>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/text.hpp"
#include "formats/run/run_fields.hpp"

namespace tailwave {

/// Writes values as JSON on one line. A struct needs a `fields` function.
class JsonWriter {
 public:
  template <class T>
  void member(const char* key, const T& value) {
    writer_.Key(key);
    write(value);
  }

  template <class Members>
  void object(Members members) {
    writer_.StartObject();
    members();
    writer_.EndObject();
  }

  template <class Elements>
  void array(Elements elements) {
    writer_.StartArray();
    elements();
    writer_.EndArray();
  }

  template <class T>
  void write(const T& value) {
    if constexpr (std::same_as<T, bool>) {
      writer_.Bool(value);
    } else if constexpr (std::same_as<T, Index>) {
      writer_.Int64(value == no_index ? -1 : std::int64_t{value});
    } else if constexpr (std::integral<T>) {
      writer_.Int64(value);
    } else if constexpr (std::floating_point<T>) {
      writer_.Double(value);
    } else if constexpr (std::is_enum_v<T>) {
      write(name_of(value));
    } else if constexpr (std::convertible_to<T, std::string_view>) {
      writer_.String(printable(value).c_str());
    } else if constexpr (std::invocable<T>) {
      value();
    } else if constexpr (Positional<T>) {
      array([&] { fields(value, [&](const char* /*key*/, const auto& part) { write(part); }); });
    } else {
      object([&] { fields(value, [&](const char* key, const auto& part) { member(key, part); }); });
    }
  }

  template <class T>
  void write(const std::vector<T>& values) {
    array([&] {
      for (const T& value : values) {
        write(value);
      }
    });
  }

  template <class T>
  void write(const std::optional<T>& value) {
    if (value) {
      write(*value);
    } else {
      writer_.Null();
    }
  }

  std::string line() const { return std::string(buffer_.GetString(), buffer_.GetSize()) + '\n'; }

 private:
  rapidjson::StringBuffer buffer_;
  rapidjson::Writer<rapidjson::StringBuffer> writer_{buffer_};
};

}  // namespace tailwave
