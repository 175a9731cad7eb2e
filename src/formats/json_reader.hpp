#pragma once

#include <fmt/format.h>
#include <rapidjson/document.h>

#include <algorithm>
#include <concepts>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "base/text.hpp"
#include "formats/run_fields.hpp"
#include "tailwave/error.hpp"

// Reads what JsonWriter wrote. Everything here throws InputError that names the key at fault.
namespace tailwave::json {

inline void require(bool holds, const char* key, std::string_view what) {
  if (!holds) {
    throw InputError(fmt::format("\"{}\" {}", key, what));
  }
}

inline const rapidjson::Value& member(const rapidjson::Value& object, const char* key) {
  require(object.IsObject(), key, "is missing");
  const auto found = object.FindMember(key);
  require(found != object.MemberEnd(), key, "is missing");
  return found->value;
}

template <class T>
void read(const rapidjson::Value& json, const char* key, std::vector<T>& values);
template <class T>
void read(const rapidjson::Value& json, const char* key, std::optional<T>& value);

template <class T>
void read(const rapidjson::Value& json, const char* key, T& value) {
  if constexpr (std::same_as<T, bool>) {
    require(json.IsBool(), key, "is not true or false");
    value = json.GetBool();
  } else if constexpr (std::integral<T>) {
    require(json.IsInt64() && (std::in_range<T>(json.GetInt64()) ||
                               (std::same_as<T, Index> && json.GetInt64() == -1)),
            key, "is not a whole number in range");
    value = static_cast<T>(json.GetInt64());
  } else if constexpr (std::floating_point<T>) {
    require(json.IsNumber(), key, "is not a number");
    value = json.GetDouble();
  } else if constexpr (std::is_enum_v<T>) {
    require(json.IsString(), key, "is not text");
    const auto* found = std::ranges::find(enum_names<T>, std::string_view(json.GetString()));
    require(found != enum_names<T>.end(), key, "has an unknown value");
    value = static_cast<T>(found - enum_names<T>.begin());
  } else if constexpr (std::same_as<T, std::string>) {
    require(json.IsString(), key, "is not text");
    value = printable(json.GetString());
  } else if constexpr (Positional<T>) {
    rapidjson::SizeType next = 0;
    fields(value, [&](const char* part_key, auto& part) {
      require(json.IsArray() && next < json.Size(), part_key, "is missing");
      read(json[next++], part_key, part);
    });
  } else {
    fields(value, [&](const char* part_key, auto& part) {
      // What is optional may be absent, so a format can grow without a new version.
      if (!requires { part.has_value(); } || !json.IsObject() || json.HasMember(part_key)) {
        read(member(json, part_key), part_key, part);
      }
    });
  }
}

template <class T>
void read(const rapidjson::Value& json, const char* key, std::vector<T>& values) {
  require(json.IsArray(), key, "is not a list");
  for (const rapidjson::Value& element : json.GetArray()) {
    read(element, key, values.emplace_back());
  }
}

template <class T>
void read(const rapidjson::Value& json, const char* key, std::optional<T>& value) {
  if (!json.IsNull()) {
    read(json, key, value.emplace());
  }
}

}  // namespace tailwave::json
